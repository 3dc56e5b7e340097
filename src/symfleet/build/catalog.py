"""Finds targets by name, and the step that makes a path."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from symfleet.build import afl
from symfleet.build.digest import digest_of
from symfleet.build.plan import Build, CompiledTree, ConfiguredTree, fetched_folder
from symfleet.build.recipe import Pin
from symfleet.build.symcc import Symcc
from symfleet.build.target import TARGET_FILE, Options, load_target
from symfleet.build.variants import ALL_VARIANTS
from symfleet.errors import SymfleetError
from symfleet.spelling import suggestion

AFL_SOURCE = fetched_folder("aflplusplus", afl.PIN)
_Step = TypeVar("_Step")


class Catalog:
    def __init__(self, roots: Sequence[Path], config: Mapping[str, Any]) -> None:
        """`roots` hold target folders. Of two folders with one name, the earlier root's is taken."""
        self.afl = afl.Afl.from_setting(config.get("afl"))
        self._symcc_folder: str | None = config.get("symcc")
        self._folders = {
            file.parent.name: file.parent
            for root in reversed(roots)
            for file in root.glob(f"*/{TARGET_FILE}")
        }
        self._configured: Mapping[str, Options] = config.get("target_options") or {}
        self._planned: dict[str, Build] = {}
        for name in self._configured:
            self.build(name)

    @property
    def names(self) -> list[str]:
        return sorted(self._folders)

    def build(self, name: str, options: Options | None = None, *, external: bool = False) -> Build:
        """A target with the config's `target_options`, and `options` on top of them.

        With `external`, the config's SymCC compiles its `symcc` variant.
        """
        return self._plan(name, {**self._configured.get(name, {}), **(options or {})}, external)

    def labelled(self, name: str, label: str) -> Build:
        """The build with this label. Options that change no binary are at their defaults."""
        for build in self._builds_of(name):
            if build.label == label:
                return self._plan(name, build.target.choices, bool(build.symcc))
        labels = ", ".join(sorted({build.label for build in self._builds_of(name)} - {""}))
        raise SymfleetError(f"{name} has no build {label!r}; it has {labels or 'only the default one'}")

    def pin(self, folder: Path) -> Pin:
        if folder == AFL_SOURCE:
            return afl.PIN
        return self._find(folder, _pins)

    def configured(self, folder: Path) -> ConfiguredTree:
        return self._find(folder, lambda build: ((tree.folder, tree) for tree in build.configured))

    def compiled(self, folder: Path) -> CompiledTree:
        return self._find(folder, _compiled_trees)

    @cached_property
    def _symcc(self) -> Symcc:
        return Symcc.from_setting(self._symcc_folder)

    def _plan(self, name: str, options: Options, external: bool = False) -> Build:
        if name not in self._folders:
            raise SymfleetError(f"there is no targets/{name}/{TARGET_FILE}; {suggestion(name, self.names)}")
        key = digest_of(name, options, external)
        if key not in self._planned:
            target = load_target(self._folders[name], options)
            self._planned[key] = Build(target, self.afl, self._symcc if external else None)
        return self._planned[key]

    def _builds_of(self, name: str) -> Iterator[Build]:
        yield from [build for build in self._planned.values() if build.target.name == name]
        offered = self._plan(name, {}).target.offered
        for source in {None, self._configured.get(name, {}).get("source")}:
            for choices in itertools.product(*offered.values()):
                options = {**dict(zip(offered, choices, strict=True)), "source": source}
                yield self._plan(name, options)
                if self._symcc_folder:
                    yield self._plan(name, options, external=True)

    def _find(self, folder: Path, steps: Callable[[Build], Iterable[tuple[Path, _Step]]]) -> _Step:
        # A job on a cluster's node is planned from its own output alone, with no build asked for before.
        unplanned = itertools.chain.from_iterable(map(self._builds_of, self.names))
        for build in itertools.chain(list(self._planned.values()), unplanned):
            for made, step in steps(build):
                if made == folder:
                    return step
        raise SymfleetError(f"no target needs {folder}")


def _pins(build: Build) -> Iterator[tuple[Path, Pin]]:
    for package in build.target.packages:
        if isinstance(package.source, Pin):
            yield fetched_folder(package.name, package.source), package.source


def _compiled_trees(build: Build) -> Iterator[tuple[Path, CompiledTree]]:
    for variant in ALL_VARIANTS:
        for tree in build.compiled(variant):
            yield tree.folder, tree
            if isinstance(tree.base, CompiledTree):
                yield tree.base.folder, tree.base
