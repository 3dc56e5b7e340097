rule trials:
    """The tables are updated, where Snakemake would delete them: they may be all that is left of a campaign."""
    input:
        measurements,
    output:
        [update(STUDY_FOLDER / f"{name}.csv") for name in ("trials", "curves", "faults", "counters")],
        update(STUDY_FOLDER / "study.json"),
        touch(RECEIPT),
    log:
        f"results/logs/studies/{CONFIG.name}/trials.log",
    localrule: True
    conda:
        CONDA_ENVIRONMENT
    params:
        plan=lambda wildcards: plan(),
        digest=lambda wildcards: plan().digest,
        code=code_digest("study/collect.py", "study/rows.py", "analysis/stored.py"),
    script:
        "../scripts/collect_trials.py"
