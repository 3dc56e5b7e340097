"""A target: its folder read, its options applied, and every path made absolute."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from symfleet.build.recipe import Document, Package, TargetFile, Words, read_document, validate
from symfleet.errors import SymfleetError
from symfleet.program import Program

TARGET_FILE = "target.yaml"
SEED_FOLDERS = {"diverse": "seeds", "single": "single-seed"}
_COMMON_OPTIONS = ("seeds", "dictionary", "source")
_APPENDED_KEYS = ("flags", "patches")

Options = Mapping[str, object]


@dataclass(frozen=True)
class Target:
    name: str
    folder: Path
    choices: dict[str, str]
    """The options that change the binaries and are not at their default."""
    offered: dict[str, Words]
    """The options that target.yaml declares, each with its choices."""
    packages: tuple[Package, ...]
    patches: tuple[Path, ...]
    harness: tuple[Path, ...]
    sources: tuple[Path, ...]
    built_program: str | None
    flags: Words
    confine: bool
    arguments: Words
    environment: dict[str, str]
    seeds: Path
    dictionary: Path | None
    proofs: Path | None
    """With planted faults, the folder of their proving inputs, each named by its fault's number."""

    def program(self, binary: Path, folder: Path | None = None) -> Program:
        """How to call one of this target's binaries in the empty working folder `folder`."""
        return Program(binary.absolute(), self.arguments, self.environment, folder)

    @property
    def own_files(self) -> list[Path]:
        return [*self.harness, *self.sources]

    def seed_files(self) -> list[Path]:
        return sorted(p for p in self.seeds.iterdir() if p.is_file() and not p.name.startswith("."))


def load_target(folder: Path, options: Options | None = None) -> Target:
    folder = folder.resolve()
    file = folder / TARGET_FILE
    options = options or {}
    document = read_document(file)
    declared = validate(document, TargetFile, file).options
    for option in options:
        _require(option, [*declared, *_COMMON_OPTIONS], f"{folder.name} has no option")

    choices = {}
    for option, changes in declared.items():
        default = next(iter(changes))
        choice = _require(options.get(option, default), changes, f"{folder.name} has no {option}")
        document = _changed(document, changes[choice])
        if choice != default:
            choices[option] = choice
    recipe = validate(document, TargetFile, file)

    packages = [_package(entry, folder) for entry in recipe.packages]
    if source := options.get("source"):
        if not packages:
            raise SymfleetError(f"{folder.name} has no package for the option `source` to replace")
        choices["source"] = str(_existing(Path.cwd(), str(source), f"the `source` of {folder.name}"))
        packages[0] = msgspec.structs.replace(packages[0], source=choices["source"], version="local")

    seed_set = _require(options.get("seeds", "diverse"), SEED_FOLDERS, f"{folder.name} has no seed set")
    dictionary = folder / "dictionary"
    use_dictionary = options.get("dictionary", True)
    if not isinstance(use_dictionary, bool):
        raise SymfleetError(f"the option `dictionary` is true or false, not {use_dictionary!r}")
    return Target(
        name=folder.name,
        folder=folder,
        choices=choices,
        offered={option: tuple(changes) for option, changes in declared.items()},
        packages=tuple(packages),
        patches=tuple(_existing(folder, name, file) for name in recipe.patches),
        harness=tuple(_existing(folder, name, file) for name in recipe.harness),
        sources=tuple(_existing(folder, name, file) for name in recipe.sources),
        built_program=recipe.program,
        flags=recipe.flags,
        confine=recipe.confine,
        arguments=recipe.arguments,
        environment=recipe.environment,
        seeds=_existing(folder, SEED_FOLDERS[seed_set], f"the {seed_set} seed set of {folder.name}"),
        dictionary=dictionary if use_dictionary and dictionary.is_file() else None,
        proofs=_existing(folder, recipe.proofs, file) if recipe.proofs else None,
    )


def _require(value: object, allowed: Collection[str], complaint: str) -> str:
    if not isinstance(value, str) or value not in allowed:
        raise SymfleetError(f"{complaint} {value!r}; choose from {', '.join(allowed)}")
    return value


def _changed(document: Document, changes: Document) -> Document:
    # Two options may each add a flag or a patch, so these lists grow where other keys are replaced.
    appended = {
        key: [*document.get(key, []), *changes[key]]
        for key in _APPENDED_KEYS
        if isinstance(changes.get(key), list)
    }
    return document | changes | appended


def _package(entry: Package | str, folder: Path) -> Package:
    file = folder / TARGET_FILE
    if isinstance(entry, str):
        file = _existing(folder, entry, file)
        entry = validate(read_document(file), Package, file)
    if isinstance(entry.source, str):
        return msgspec.structs.replace(entry, source=str(_existing(file.parent, entry.source, file)))
    return entry


def _existing(base: Path, name: str, user: object) -> Path:
    path = (base / Path(name).expanduser()).resolve()
    if not path.exists():
        raise SymfleetError(f"{user} needs {path}, which does not exist")
    return path
