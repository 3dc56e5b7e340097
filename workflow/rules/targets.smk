include: "build_lookups.smk"


rule configure_package:
    input:
        lambda wildcards: settled(planned_configuration(wildcards).fetched),
    output:
        directory("results/packages/{package}/configured-{key}"),
    log:
        "results/logs/build/packages/{package}/configured-{key}.log",
    wildcard_constraints:
        package=NAME_PATTERN,
        key="[0-9a-f]+",
    conda:
        CONDA_ENVIRONMENT
    params:
        tree=planned_configuration,
    script:
        "../scripts/configure_package.py"


rule compile_package:
    input:
        lambda wildcards: settled(planned_compilation(wildcards).base.folder),
        lambda wildcards: settled(*compiler_of(wildcards)),
    output:
        directory("results/packages/{package}/{variant}-{key}"),
    log:
        "results/logs/build/packages/{package}/{variant}-{key}.log",
    wildcard_constraints:
        package=NAME_PATTERN,
        variant=BUILD_PATTERNS["variant"],
        key="[0-9a-f]+",
    conda:
        CONDA_ENVIRONMENT
    threads: lambda wildcards: planned_compilation(wildcards).package.jobs
    params:
        tree=planned_compilation,
    script:
        "../scripts/compile_package.py"


rule link_binary:
    input:
        lambda wildcards: settled(
            *(tree.folder for tree in planned_build(wildcards).compiled(wildcards.variant))
        ),
        lambda wildcards: planned_build(wildcards).target.own_files,
        # Not settled: a run that installs another AFL++ must go on from there.
        compiler_of,
    output:
        "results/{place}/{target}.{variant}",
    log:
        "results/logs/build/{place}/{target}.{variant}.log",
    wildcard_constraints:
        **BUILD_PATTERNS,
    conda:
        CONDA_ENVIRONMENT
    params:
        build=planned_build,
        digest=lambda wildcards: planned_build(wildcards).digest(wildcards.variant),
    script:
        "../scripts/link_binary.py"


rule check_build:
    input:
        lambda wildcards: [planned_build(wildcards).binary(variant) for variant in VARIANTS],
    output:
        "results/{place}/checks/{target}.json",
    log:
        "results/logs/build/{place}/{target}.check.log",
    wildcard_constraints:
        **BUILD_PATTERNS,
    conda:
        CONDA_ENVIRONMENT
    params:
        build=planned_build,
        digest=lambda wildcards: planned_build(wildcards).check_digest,
    script:
        "../scripts/check_build.py"


rule describe_build:
    input:
        lambda wildcards: planned_build(wildcards).check,
        lambda wildcards: planned_build(wildcards).binary("afl"),
        lambda wildcards: settled(*(tree.fetched for tree in planned_build(wildcards).configured)),
        settled(afl.FOLDER / "afl-fuzz"),
    output:
        "results/{place}/descriptions/{target}.json",
    log:
        "results/logs/build/{place}/{target}.description.log",
    wildcard_constraints:
        **BUILD_PATTERNS,
    conda:
        CONDA_ENVIRONMENT
    params:
        build=planned_build,
    script:
        "../scripts/describe_build.py"


rule binaries:
    """Every target in all four variants, each checked, and the table of them."""
    input:
        every_description,
    output:
        "results/targets.csv",
    log:
        "results/logs/build/targets.log",
    localrule: True
    conda:
        CONDA_ENVIRONMENT
    script:
        "../scripts/targets_table.py"
