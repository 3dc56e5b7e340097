"""Whether two binaries are builds of one program, by the source files that they name."""

import logging
import re
import struct
from pathlib import Path, PurePosixPath

from elftools.common.exceptions import DWARFError, ELFError
from elftools.elf.elffile import ELFFile

from symfleet.errors import SymfleetError

_SYMBOL = struct.Struct("<IB19x")
"""Of an Elf64_Sym, the offset of its name, and its binding and type."""
_LOCAL_FILE = 4
_OWN_SOURCE = re.compile(
    r"(?!afl-|crt|(?:abi-note|init|elf-init)\.c$|(?:runtime|streams)\.cpp$).*\.(?i:c|cc|cpp|cxx)"
)
_DRIVER = "symfleet/native/driver/*"
_TOLERATED_SHARE = 0.2
_log = logging.getLogger(__name__)


def check_same_source(first: Path, second: Path) -> None:
    """A few files may differ: one build may have a harness of its own, or a generated file with a date."""
    ours, theirs = _checksums(first), _checksums(second)
    if not (ours and theirs):
        ours, theirs = _names(first), _names(second)
    only_ours, only_theirs = _unmatched(ours, theirs), _unmatched(theirs, ours)
    if not (only_ours and only_theirs):
        return
    examples = sorted({min(ours[key] for key in only_ours), min(theirs[key] for key in only_theirs)})
    complaint = f"{first} and {second} were built from different sources: see {' and '.join(examples)}."
    if min(len(only_ours) / len(ours), len(only_theirs) / len(theirs)) > _TOLERATED_SHARE:
        raise SymfleetError(f"{complaint} Build both from the same source.")
    _log.warning("warning: %s Most files agree, so the campaign goes on.", complaint)


def _unmatched(ours: dict[object, str], theirs: dict[object, str]) -> set[object]:
    """A file that has no checksum on one side is matched by its name."""
    names = set(theirs.values())
    return {key for key, name in ours.items() if not (key in theirs or name in theirs or key in names)}


def _checksums(binary: Path) -> dict[object, str]:
    """Each compiled file's name by its MD5, which clang puts in DWARF 5. Empty without that.

    A unit loses its MD5 when some file in it has none. Its key is then its name.
    """
    found: dict[object, str] = {}
    try:
        with ELFFile(binary.open("rb")) as elf:
            dwarf = elf.get_dwarf_info(relocate_dwarf_sections=False, follow_links=False)
            for unit in dwarf.iter_CUs():
                program = dwarf.line_program_for_CU(unit)
                for file in ((program and program.header.get("file_names")) or ())[:1]:
                    path = PurePosixPath(file["DW_LNCT_path"].decode(errors="replace"))
                    if _OWN_SOURCE.fullmatch(name := path.name) and not path.match(_DRIVER):
                        found[bytes(file["DW_LNCT_MD5"]) if "DW_LNCT_MD5" in file else name] = name
    except (ELFError, DWARFError):
        return {}
    return found


def _names(binary: Path) -> dict[object, str]:
    """Each compiled file's name, from the symbol table. Empty for a stripped binary or a script."""
    try:
        with ELFFile(binary.open("rb")) as elf:
            symbols, strings = elf.get_section_by_name(".symtab"), elf.get_section_by_name(".strtab")
            if not (symbols and strings and elf.elfclass == 64):
                return {}
            table, text = symbols.data(), strings.data()
    except ELFError:
        return {}
    # pyelftools would take a second to parse the symbols of a large program one by one.
    starts = (start for start, kind in _SYMBOL.iter_unpack(table) if kind == _LOCAL_FILE)
    paths = (text[start : text.index(0, start)].decode(errors="replace") for start in starts)
    return {name: name for path in paths if _OWN_SOURCE.fullmatch(name := PurePosixPath(path).name)}
