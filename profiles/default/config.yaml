# Snakemake reads this by itself.
# The default scheduler solves an integer program over thousands of waiting campaigns before each start.
scheduler: greedy
# A killed run goes on where it stopped.
rerun-incomplete: true
