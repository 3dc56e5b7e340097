from symfleet.spelling import suggestion


def nearest_rule(wildcards):
    if wildcards.word in workflow.dag_settings.targets:
        names = [rule.name for rule in workflow.rules if not rule.has_wildcards()]
        sys.exit(f"error: there is no study or rule {wildcards.word!r}; {suggestion(wildcards.word, names)}")
    # An input that cannot be made leaves the word to the other rules.
    return "results/no/such/file"


rule misspelt:
    """Never runs. Snakemake takes a word that names no rule for a file, and would suggest nothing."""
    input:
        nearest_rule,
    output:
        r"{word,[\w-]+}",
    log:
        "results/logs/{word}.log",
