rule report:
    input:
        rules.tables.output,
        **rules.trials.output,
    output:
        STUDY_FOLDER / "report.html",
        directory(STUDY_FOLDER / "figures"),
    log:
        f"results/logs/studies/{CONFIG.name}/report.log",
    localrule: True
    params:
        code=code_digest("analysis"),
    script:
        "../scripts/write_report.py"


rule figures:
    """Redraw every stored study, or the one that `name` gives. With no inputs, it can start no other job."""
    log:
        "results/logs/studies/figures.log",
    localrule: True
    params:
        folders=stored_studies,
    script:
        "../scripts/redraw.py"
