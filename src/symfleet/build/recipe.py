"""The format of `target.yaml` and of the package files that it names."""

from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from symfleet.errors import SymfleetError
from symfleet.program import INPUT_MARK
from symfleet.spelling import with_suggestion

NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_.+-]*"

Name = Annotated[str, msgspec.Meta(pattern=f"^{NAME_PATTERN}$")]
Sha256 = Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]
Words = tuple[str, ...]
Document = dict[str, Any]
_T = TypeVar("_T")


class _Strict(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Download(_Strict, frozen=True):
    path: str
    """An address, or for Debian a path below a mirror's root."""
    sha256: Sha256


class Pin(_Strict, frozen=True):
    """One release. Debian repacks some archives, so each origin has its own checksum."""

    upstream: Download
    debian: Download | None = None


class Package(_Strict, frozen=True, kw_only=True):
    """A source tree with a build system of its own."""

    name: Name
    version: str = "local"
    source: Pin | str
    """A pinned release, or the path of a folder or an archive."""
    system: Literal["autotools", "cmake", "make"]
    configure: Words = ()
    """Arguments for `configure` or `cmake`."""
    generate: Words = ()
    """Arguments for one run of `make` with the plain compiler, whose results every variant shares."""
    make: Words = ()
    """Goals and variables for `make`."""
    jobs: Annotated[int, msgspec.Meta(ge=1)] = 8
    """The most cores that `make` can keep busy."""
    flags: Words = ()
    environment: dict[str, str] = {}
    include: Words = ()
    libraries: Words = ()
    """Static libraries or objects in the built tree, as glob patterns."""


class TargetFile(_Strict, frozen=True, kw_only=True):
    format: Literal[1]
    packages: tuple[Package | str, ...] = ()
    """The code under test first, then what it needs. A string names a file that holds the package."""
    patches: Words = ()
    """Applied with `patch -p1` to the first package, after it is configured."""
    harness: Words = ()
    """Files that define LLVMFuzzerTestOneInput."""
    sources: Words = ()
    """Files that define main."""
    program: str | None = None
    """A program that the first package builds, by its path in the tree."""
    flags: Words = ()
    """For compiling `harness` or `sources`, and for linking."""
    arguments: Words = (INPUT_MARK,)
    environment: dict[str, str] = {}
    confine: bool = False
    proofs: str | None = None
    """A folder with one input for each planted fault, named by the fault's number."""
    options: dict[Name, dict[Name, Document]] = {}
    """Option -> choice -> the keys that it changes. An option's first choice is its default."""

    def __post_init__(self) -> None:
        if sum(map(bool, (self.harness, self.sources, self.program))) != 1:
            raise ValueError("give exactly one of `harness`, `sources` and `program`")
        if (self.program or self.patches) and not self.packages:
            raise ValueError("`program` and `patches` need an entry in `packages`")
        if not all(self.options.values()):
            raise ValueError("each of the `options` needs at least one choice")


def read_document(file: Path) -> Document:
    try:
        return msgspec.yaml.decode(file.read_bytes(), type=Document)
    except OSError as error:
        raise SymfleetError(f"cannot read {file}: {error.strerror}") from error
    except msgspec.DecodeError as error:
        raise SymfleetError(f"{file} is not a YAML mapping: {error}") from error


def validate(document: Document, kind: type[_T], file: Path) -> _T:
    try:
        return msgspec.convert(document, kind)
    except msgspec.ValidationError as error:
        raise SymfleetError(f"{file}: {with_suggestion(error, kind)} See docs/adding-a-target.md.") from error
