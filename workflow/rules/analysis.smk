rule trials:
    input:
        measurements,
    output:
        trials=STUDY_FOLDER / "trials.csv",
        curves=STUDY_FOLDER / "curves.csv",
        faults=STUDY_FOLDER / "faults.csv",
        manifest=STUDY_FOLDER / "study.json",
    log:
        f"results/logs/studies/{CONFIG.name}/trials.log",
    localrule: True
    params:
        plan=lambda wildcards: plan(),
        digest=lambda wildcards: plan().digest,
        code=code_digest("study/collect.py", "analysis/stored.py"),
    script:
        "../scripts/collect_trials.py"


rule tables:
    """The other tables lie beside this output. Which there are depends on what was measured."""
    input:
        **rules.trials.output,
    output:
        STUDY_FOLDER / "tables" / "comparisons.csv",
    log:
        f"results/logs/studies/{CONFIG.name}/tables.log",
    localrule: True
    params:
        code=code_digest("analysis"),
    script:
        "../scripts/write_tables.py"
