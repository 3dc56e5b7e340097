"""What a binary is made from, and where each step keeps its result. Planning runs no compiler.

A tree's path holds the digest of its inputs, so targets that need the same tree share it, and a tree that
exists is up to date.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from symfleet.build.afl import Afl
from symfleet.build.digest import RESULTS, content_digest, digest_of, files_digest, source_files
from symfleet.build.recipe import Package, Pin
from symfleet.build.symcc import Symcc
from symfleet.build.target import Target
from symfleet.build.variants import ALL_VARIANTS, PLAIN, UNINSTRUMENTED, VARIANTS, Variant

# Raise this when a change to the build steps changes what they make from the same inputs.
_STEPS_VERSION = 1
_HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".inc")
_SHORT = 12


def fetched_folder(name: str, pin: Pin) -> Path:
    return RESULTS / "sources" / f"{name}-{digest_of(pin)[:_SHORT]}"


@dataclass(frozen=True)
class ConfiguredTree:
    package: Package
    variant: Variant

    @cached_property
    def digest(self) -> str:
        package = self.package
        source = package.source if isinstance(package.source, Pin) else content_digest(Path(package.source))
        recipe = (package.system, package.configure, package.generate, package.flags, package.environment)
        return digest_of(_STEPS_VERSION, source, recipe, self.variant.compile_digest)

    @property
    def folder(self) -> Path:
        return RESULTS / "packages" / self.package.name / f"configured-{self.digest[:_SHORT]}"

    @property
    def fetched(self) -> Path | None:
        source = self.package.source
        return fetched_folder(self.package.name, source) if isinstance(source, Pin) else None


@dataclass(frozen=True)
class CompiledTree:
    package: Package
    variant: Variant
    base: "ConfiguredTree | CompiledTree"
    """What it starts as a copy of. A patched tree starts from the unpatched one, and compiles little."""
    patches: tuple[Path, ...] = ()

    @cached_property
    def digest(self) -> str:
        patches = files_digest(self.patches)
        return digest_of(self.base.digest, self.package.make, patches, self.variant.compile_digest)

    @property
    def folder(self) -> Path:
        return RESULTS / "packages" / self.package.name / f"{self.variant.name}-{self.digest[:_SHORT]}"


@dataclass(frozen=True)
class Build:
    """A target with its options, in all four variants."""

    target: Target
    afl: Afl
    symcc: Symcc | None = None
    """For the external engine, the compiler of the `symcc` variant."""

    def variant(self, name: str) -> Variant:
        return self._variants[name]

    @cached_property
    def _variants(self) -> dict[str, Variant]:
        return {name: Variant(name, self.afl, self.symcc) for name in (*ALL_VARIANTS, UNINSTRUMENTED)}

    @property
    def label(self) -> str:
        """Names the options that change the binaries. It is empty for the default build."""
        choices = self.target.choices | ({"engine": "external"} if self.symcc else {})
        if "source" in choices:
            choices["source"] = digest_of(choices["source"])[:_SHORT]
        return ",".join(f"{option}={choice}" for option, choice in sorted(choices.items()))

    @property
    def folder(self) -> Path:
        return RESULTS / "builds" / self.label if self.label else RESULTS / "bin"

    def binary(self, variant: str) -> Path:
        return self.folder / f"{self.target.name}.{variant}"

    @property
    def check(self) -> Path:
        """Exists once the four binaries have passed their check."""
        return self.folder / "checks" / f"{self.target.name}.json"

    @property
    def description(self) -> Path:
        """Its row in the table of targets."""
        return self.folder / "descriptions" / f"{self.target.name}.json"

    @cached_property
    def configured(self) -> list[ConfiguredTree]:
        return [ConfiguredTree(package, Variant(PLAIN, self.afl)) for package in self.target.packages]

    def compiled(self, variant: str) -> list[CompiledTree]:
        trees = [CompiledTree(base.package, self.variant(variant), base) for base in self.configured]
        if self.target.patches:
            trees[0] = CompiledTree(trees[0].package, trees[0].variant, trees[0], self.target.patches)
        return trees

    def digest(self, variant: str) -> str:
        """Of everything that the binary is made from."""
        return self._digests[variant]

    @property
    def check_digest(self) -> str:
        """Of everything that the check runs: the binaries, how they are called, and their inputs."""
        target = self.target
        inputs = [content_digest(folder) for folder in (target.seeds, target.proofs) if folder]
        return digest_of(
            [self.digest(variant) for variant in VARIANTS], target.arguments, target.environment, inputs
        )

    @cached_property
    def _digests(self) -> dict[str, str]:
        target = self.target
        headers = [file for file in source_files(target.folder) if file.suffix in _HEADER_SUFFIXES]
        files = [files_digest(group) for group in (target.harness, target.sources, headers)]
        uses = [(package.include, package.libraries) for package in target.packages]
        own = (_STEPS_VERSION, files, uses, target.built_program, target.flags, target.confine)
        return {
            variant: digest_of(
                own, [tree.digest for tree in self.compiled(variant)], self.variant(variant).link_digest
            )
            for variant in ALL_VARIANTS
        }
