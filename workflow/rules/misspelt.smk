rule misspelt:
    """Never runs. Snakemake takes a word that names no rule for a file, and would suggest nothing."""
    input:
        nearest_rule,
    output:
        r"{word,[\w-]+}",
    log:
        "results/logs/{word}.log",
