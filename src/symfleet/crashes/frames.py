"""From the addresses of a stack to the program's own functions and lines."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import msgspec

from symfleet.crashes.rerun import Address
from symfleet.directed.symbols import symbolize

_SYSTEM_LIBRARY = re.compile(
    r"(libc|libm|libpthread|libstdc\+\+|libc\+\+|libgcc_s|libclang_rt|lib\w+san|ld)[-.]"
)
_RUNTIME_FUNCTION = re.compile(r"_*(asan|msan|tsan|ubsan|sanitizer|interceptor|afl|symfleet)[_:]|_start$")


class Frame(msgspec.Struct, frozen=True, order=True):
    function: str
    """In a stripped binary, the file's name and an offset."""
    file: str = ""
    line: int = 0


def own_frames(addresses: Iterable[Address]) -> dict[Address, list[Frame]]:
    """An address in inlined code has several frames, and one in a system library or a runtime has none."""
    by_module = defaultdict(list)
    for address in set(addresses):
        by_module[Path(address.module)].append(address)
    frames: dict[Address, list[Frame]] = defaultdict(list)
    for module, within in by_module.items():
        if _SYSTEM_LIBRARY.match(module.name) or not module.is_file():
            continue
        for address, places in zip(within, symbolize(module, [each.offset for each in within]), strict=True):
            frames[address] = [
                Frame(
                    place.function_name or f"{module.name}+{address.offset:#x}", place.file_name, place.line
                )
                for place in places
                if not _RUNTIME_FUNCTION.match(place.function_name)
            ]
    return frames
