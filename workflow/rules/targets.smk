from symfleet.build.recipe import NAME_PATTERN
from symfleet.build.variants import VARIANTS, Variant

# results/bin holds the default builds, and results/builds/<option>=<choice>,... the others.
BUILD_PATTERNS = {"place": r"bin|builds/[^/]+", "target": NAME_PATTERN, "variant": "|".join(VARIANTS)}


def planned_build(wildcards):
    return CATALOG.labelled(wildcards.target, wildcards.place.partition("/")[2])


def planned_configuration(wildcards):
    return CATALOG.configured(Path("results/packages", wildcards.package, f"configured-{wildcards.key}"))


def planned_compilation(wildcards):
    return CATALOG.compiled(
        Path("results/packages", wildcards.package, f"{wildcards.variant}-{wildcards.key}")
    )


def settled(*paths):
    """Inputs whose identity is in the digest of what is made from them, so their times say nothing."""
    return [ancient(str(path)) for path in paths if path]


def compiler_of(wildcards):
    return settled(afl.FOLDER / "afl-clang-fast") if Variant(wildcards.variant, CATALOG.afl).uses_afl else []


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
    params:
        tree=planned_configuration,
    script:
        "../scripts/configure_package.py"


rule compile_package:
    input:
        lambda wildcards: settled(planned_compilation(wildcards).base.folder),
        compiler_of,
    output:
        directory("results/packages/{package}/{variant}-{key}"),
    log:
        "results/logs/build/packages/{package}/{variant}-{key}.log",
    wildcard_constraints:
        package=NAME_PATTERN,
        variant=BUILD_PATTERNS["variant"],
        key="[0-9a-f]+",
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
        compiler_of,
    output:
        "results/{place}/{target}.{variant}",
    log:
        "results/logs/build/{place}/{target}.{variant}.log",
    wildcard_constraints:
        **BUILD_PATTERNS,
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
    params:
        build=planned_build,
    script:
        "../scripts/describe_build.py"


rule binaries:
    """Every target in all four variants, each checked, and the table of them."""
    input:
        lambda wildcards: [CATALOG.build(name).description for name in CATALOG.names],
    output:
        "results/targets.csv",
    log:
        "results/logs/build/targets.log",
    localrule: True
    script:
        "../scripts/targets_table.py"
