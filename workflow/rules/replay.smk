rule replay:
    input:
        status=f"{CAMPAIGN}/status",
        binary=lambda wildcards: design(wildcards).build.binary("afl"),
    output:
        f"{CAMPAIGN}/replay.json",
    log:
        "results/logs/replays/{campaign}.log",
    conda:
        CONDA_ENVIRONMENT
    params:
        design=design,
        code=code_digest("study/inputs.py", "study/replay.py", "campaign/finds.py", "coverage/executor.py"),
    script:
        "../scripts/replay_campaign.py"


rule probe:
    input:
        status=f"{CAMPAIGN}/status",
        binary=lambda wildcards: design(wildcards).build.binary("afl"),
    output:
        f"{CAMPAIGN}/{{probe}}.json",
    log:
        "results/logs/probes/{campaign}.{probe}.log",
    wildcard_constraints:
        probe="triage|data",
    conda:
        CONDA_ENVIRONMENT
    params:
        design=design,
        code=code_digest("study/inputs.py", "study/triage_cost.py", "study/data_coverage.py"),
    script:
        "../scripts/probe_campaign.py"


rule source_coverage:
    input:
        status=f"{CAMPAIGN}/status",
        binary=lambda wildcards: design(wildcards).build.binary("coverage"),
    output:
        totals=f"{CAMPAIGN}/source.json",
        profile=f"{CAMPAIGN}/source.profdata",
    log:
        "results/logs/source-coverage/{campaign}.log",
    conda:
        CONDA_ENVIRONMENT
    params:
        design=design,
        code=code_digest("study/inputs.py", "study/source_coverage.py", "campaign/finds.py"),
    script:
        "../scripts/measure_source.py"


rule source_report:
    input:
        profile=rules.source_coverage.output.profile,
        binary=lambda wildcards: design(wildcards).build.binary("coverage"),
    output:
        directory(f"{CAMPAIGN}/source-report"),
    log:
        "results/logs/source-reports/{campaign}.log",
    conda:
        CONDA_ENVIRONMENT
    params:
        design=design,
    script:
        "../scripts/show_source.py"
