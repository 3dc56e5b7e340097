"""What LLVM's tools know of a program's functions: their C++ names, and the lines of inlined ones."""

import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import msgspec

from symfleet.compiler.llvm import llvm_tool
from symfleet.errors import SymfleetError

_MANGLED = "_Z"
_INNERMOST_GROUP = re.compile(r"<[^<>]*>|\[abi:\w+\]")
_PARAMETERS = re.compile(r"(?<!operator)(?<=[^\s:])\(")
_ADDRESS_RANGE = re.compile(r"(?:\[|DW_AT_low_pc\s+\()(0x\w+)(?:, |\)\s+DW_AT_high_pc\s+\()(0x\w+)")
_SAMPLED_ADDRESSES = 2000


class SourceFrame(msgspec.Struct, rename="pascal"):
    function_name: str
    file_name: str
    line: int


class _Address(msgspec.Struct, rename="pascal"):
    symbol: list[SourceFrame] = []


def demangled(symbols: Iterable[str]) -> dict[str, str]:
    """Each symbol's signature. The optimiser's copies, such as `parse.specialized.1`, lose their suffix."""
    names = {symbol: symbol.partition(".")[0] or symbol for symbol in symbols}
    if mangled := [symbol for symbol in names if symbol.startswith(_MANGLED)]:
        signatures = _run("llvm-cxxfilt", text="\n".join(names[symbol] for symbol in mangled))
        names.update(zip(mangled, signatures.splitlines(), strict=True))
    return names


def qualified_name(signature: str) -> str:
    """`int ns::Box<int>::get(char) const` is `ns::Box::get`."""
    name, removed = signature.replace("(anonymous namespace)::", ""), 1
    while removed:
        name, removed = _INNERMOST_GROUP.subn("", name)
    scope, operator, symbol = _PARAMETERS.split(name, 1)[0].partition("operator")
    return scope.rpartition(" ")[2] + operator + symbol


def answers_to(signature: str, name: str) -> bool:
    """A name may leave out leading scopes, and may give template arguments and parameters."""
    if signature == name:
        return True
    if not f"::{qualified_name(signature)}".endswith(f"::{qualified_name(name).removeprefix('::')}"):
        return False
    spelling = "".join(name.split()).removeprefix("::")
    return name == qualified_name(name) or spelling in "".join(signature.split())


def inlined_lines(binary: Path, name: str) -> dict[str, range]:
    """By file, the lines that the inlined copies of a function span. Empty without debug information."""
    last = qualified_name(name).rpartition("::")[2]
    pattern = "^" + re.sub(r"([][().*+?^$|\\{}])", r"\\\1", last) + "(<.*>)?$"
    entries = _run("llvm-dwarfdump", "--regex", f"--name={pattern}", binary.absolute()).split("\n\n")
    ranges = [
        range(int(start, 16), int(end, 16))
        for entry in entries
        if "DW_TAG_inlined_subroutine" in entry
        for start, end in _ADDRESS_RANGE.findall(entry)
    ]
    if not ranges:
        return {}
    step = sum(map(len, ranges)) // _SAMPLED_ADDRESSES + 1
    lines = defaultdict(list)
    for frames in symbolize(binary, (address for each in ranges for address in each[::step])):
        for frame in frames:
            if frame.line and answers_to(frame.function_name, name):
                lines[frame.file_name].append(frame.line)
    return {file: range(min(numbers), max(numbers) + 1) for file, numbers in lines.items()}


def symbolize(binary: Path, addresses: Iterable[int]) -> list[list[SourceFrame]]:
    """For each address, the functions that hold it, the innermost inlined one first."""
    asked = "\n".join(map(hex, addresses))
    answers = _run("llvm-symbolizer", "--output-style=JSON", "--no-debuginfod", "-e", binary, text=asked)
    return [address.symbol for address in msgspec.json.Decoder(_Address).decode_lines(answers)]


def _run(tool: str, *arguments: str | Path, text: str = "") -> str:
    command = [llvm_tool(tool), *arguments]
    done = subprocess.run(command, input=text, capture_output=True, errors="replace", check=False)
    if done.returncode:
        raise SymfleetError(f"cannot look up the program's names: {tool} failed\n{done.stderr}")
    return done.stdout
