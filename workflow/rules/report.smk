rule report:
    """Which other tables and figures there are depends on what was measured."""
    input:
        rules.trials.output,
    output:
        directory(STUDY_FOLDER / "figures"),
        STUDY_FOLDER / "tables" / "comparisons.csv",
        report=STUDY_FOLDER / "report.html",
    log:
        f"results/logs/studies/{CONFIG.name}/report.log",
    localrule: True
    conda:
        CONDA_ENVIRONMENT
    params:
        code=code_digest("analysis"),
    script:
        "../scripts/write_report.py"


rule figures:
    """Redraw every stored study, or the one that `name` gives. With no inputs, it can start no other job."""
    log:
        "results/logs/studies/figures.log",
    localrule: True
    conda:
        CONDA_ENVIRONMENT
    params:
        folders=stored_studies,
    script:
        "../scripts/redraw.py"
