"""The C++ header that gives the pass and the runtime the solver's operators and trace layout."""

import enum
import zlib

from symfleet.concolic import layout
from symfleet.concolic.operators import Op
from symfleet.forkserver import REPLY_FD, REQUEST_FD
from symfleet.program import MAX_INPUT_BYTES

_C_TYPES = {"u1": "uint8_t", "u4": "uint32_t", "u8": "uint64_t"}
_ENUMS: tuple[type[enum.IntEnum], ...] = (Op, layout.EventKind, layout.NodeFlag, layout.NoteKind)


def _definitions() -> str:
    numbers = {
        "HIT_MAP_SIZE": layout.HIT_MAP_SIZE,
        "MAX_NODES": layout.MAX_NODES,
        "MAX_EVENTS": layout.MAX_EVENTS,
        "MAX_TABLE_ROWS": layout.MAX_TABLE_ROWS,
        "MAX_MISMATCHES": layout.MAX_MISMATCHES,
        "MAX_NOTES": layout.MAX_NOTES,
        "MAX_INPUT_BYTES": MAX_INPUT_BYTES,
        "REQUEST_FD": REQUEST_FD,
        "REPLY_FD": REPLY_FD,
    }
    lines = [f"constexpr uint32_t {name} = {value};" for name, value in numbers.items()]
    lines.append(f'constexpr char TRACE_FD_VARIABLE[] = "{layout.TRACE_FD_VARIABLE}";')
    lines.append(f'constexpr char INPUT_VARIABLE[] = "{layout.INPUT_VARIABLE}";')
    for kind in _ENUMS:
        members = ", ".join(f"{member.name} = {member.value}" for member in kind)
        lines.append(f"enum class {kind.__name__} : uint8_t {{ {members} }};")
    for name, fields in layout.STRUCTS.items():
        members = " ".join(
            f"{_C_TYPES.get(kind, kind)} {field}{f'[{length}]' if length else ''};"
            for field, kind, length in fields
        )
        lines.append(f"struct {name} {{ {members} }};")
    return "\n".join(lines)


def greeting() -> int:
    """What a runtime with this very layout says first."""
    return zlib.crc32(_definitions().encode())


def header_text() -> str:
    return (
        "#pragma once\n#include <stdint.h>\nnamespace symfleet {\n"
        f"{_definitions()}\nconstexpr uint32_t GREETING = {greeting()}u;\n}}\n"
    )
