# From the wildcards of a build rule to its planned step.

from symfleet.build.recipe import NAME_PATTERN
from symfleet.build.variants import ALL_VARIANTS, VARIANTS, Variant

# results/bin holds the default builds, and results/builds/<option>=<choice>,... the others.
BUILD_PATTERNS = {"place": r"bin|builds/[^/]+", "target": NAME_PATTERN, "variant": "|".join(ALL_VARIANTS)}


@explained()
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
    return [afl.FOLDER / "afl-clang-fast"] if Variant(wildcards.variant, CATALOG.afl).uses_afl else []


@explained()
def every_description(wildcards):
    return [CATALOG.build(name).description for name in CATALOG.names]
