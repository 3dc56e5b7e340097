rule value_domain_lifecycle:
    """One domain is admitted, fails, is suppressed, is not queried, is readmitted and is queried again."""
    input:
        BUNDLE / "workflow" / "resources" / "failing_domain.c",
    output:
        directory("results/value-domain-lifecycle"),
    log:
        "results/logs/value-domain-lifecycle.log",
    conda:
        CONDA_ENVIRONMENT
    params:
        code=code_digest("value_domains", "concolic", "compiler", "native"),
    script:
        "../scripts/value_domain_lifecycle.py"
