# Snakemake reads this by itself.
# The default scheduler solves an integer program over thousands of waiting campaigns before each start.
scheduler: greedy
# A killed run goes on where it stopped.
rerun-incomplete: true
# Without `code`. Digests of the code are among the rules' params, while the scripts' times change with every
# installation. That would compile all targets again, and Snakemake would not look past those jobs.
rerun-triggers: [mtime, params, input]
