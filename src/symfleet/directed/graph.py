"""The control-flow and call graph that the pass leaves in a binary. native/pass/graph.h has the format."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import msgspec
from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from symfleet.directed.symbols import demangled
from symfleet.errors import SymfleetError

SECTION = ".symfleet_graph"
INDIRECT = ""
"""The callee of a call through a pointer."""


class Block(msgspec.Struct, array_like=True, gc=False):
    successors: list[int]
    slots: list[int]
    """Where each way out is counted. Empty unless the block ends in a branch or a switch."""
    callees: list[str]
    lines: list[int | str]


class Function(msgspec.Struct, array_like=True, gc=False):
    name: str
    file: str
    slot: int
    blocks: list[Block]
    module: int = 0
    entry: int = 0
    """The number of its first block among all blocks of the program."""


class Site(NamedTuple):
    """A place with a counter: one way out of a branch, or the entry of a function."""

    slot: int
    source: int | None
    """The block that branches. None for an entry."""
    destination: int


class Graph:
    """Blocks are numbered through the whole program, in `Block.successors` too."""

    def __init__(self, binary: Path) -> None:
        self.binary = binary
        self.functions: list[Function] = []
        self.blocks: list[Block] = []
        self.sites: list[Site] = []
        for module, functions in enumerate(_read_modules(binary)):
            for function in functions:
                self._add(function, module)
        called = {callee for block in self.blocks for callee in block.callees}
        self.signatures = demangled(called | {function.name for function in self.functions})
        # A C++ constructor is called by one symbol and defined by another, but both have one signature.
        self._by_signature: defaultdict[str, list[Function]] = defaultdict(list)
        for function in self.functions:
            self._by_signature[self.signatures[function.name]].append(function)

    def definitions(self, callee: str, caller: Function) -> list[Function]:
        """What a direct call may reach. A static function hides those of its name in other modules."""
        everywhere = self._by_signature.get(self.signatures[callee], [])
        return [function for function in everywhere if function.module == caller.module] or everywhere

    def _add(self, function: Function, module: int) -> None:
        function.module, function.entry = module, len(self.blocks)
        self.sites.append(Site(function.slot, None, function.entry))
        for number, block in enumerate(function.blocks, function.entry):
            block.successors = [function.entry + successor for successor in block.successors]
            for slot, successor in zip(block.slots, block.successors, strict=False):
                self.sites.append(Site(slot, number, successor))
        self.functions.append(function)
        self.blocks += function.blocks


def _read_modules(binary: Path) -> list[list[Function]]:
    try:
        with binary.open("rb") as file:
            section = ELFFile(file).get_section_by_name(SECTION)
            text = section.data() if section else b""
    except (OSError, ELFError) as error:
        raise SymfleetError(
            f"directed mode cannot read {binary} ({error}). Name the executable that symfleet-cc built, "
            "not a script that starts it."
        ) from error
    try:
        modules = msgspec.json.Decoder(list[Function]).decode_lines(text)
    except msgspec.DecodeError as error:
        raise SymfleetError(
            f"{binary} was built by another version of symfleet-cc. Build it again."
        ) from error
    if not modules:
        raise SymfleetError(
            f"{binary} has no {SECTION} section, which directed mode needs. "
            "Build it with symfleet-cc, and do not strip it."
        )
    return modules
