"""The user's own SymCC, which compiles the `symcc` variant for `engine: external`."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from symfleet.build.digest import files_digest
from symfleet.errors import SymfleetError

_COMPILERS = ("symcc", "sym++")


@dataclass(frozen=True)
class Symcc:
    folder: Path

    @classmethod
    def from_setting(cls, folder: str | None) -> "Symcc":
        if not folder:
            raise SymfleetError(
                "`engine: external` needs your SymCC. Set `symcc` to the folder that holds symcc and sym++."
            )
        own = Path(folder).expanduser().resolve()
        if missing := [name for name in _COMPILERS if not (own / name).is_file()]:
            raise SymfleetError(f"`symcc` must name SymCC's build folder, but {own} has no {missing[0]}")
        return cls(own)

    def compiler(self, cxx: bool) -> Path:
        return self.folder / _COMPILERS[cxx]

    @cached_property
    def digest(self) -> str:
        """The compilers are only scripts. The pass and the runtime are libraries below them."""
        libraries = sorted(filter(Path.is_file, self.folder.rglob("lib[Ss]ym*.so")))
        return files_digest([*(self.folder / name for name in _COMPILERS), *libraries])
