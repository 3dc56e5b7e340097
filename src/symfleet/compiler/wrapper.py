"""The commands symfleet-cc and symfleet-c++, which take clang's arguments."""

import os
import sys
from typing import NoReturn

from symfleet.compiler.llvm import llvm_tool
from symfleet.compiler.native import NativeParts, cxx_streams, native_parts
from symfleet.errors import SymfleetError

_STOPS_BEFORE_LINKING = {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "-r"}
# A shared library finds the runtime in the program that loads it, so its link must allow that.
_FORBIDS_UNDEFINED = {"-Wl,--no-undefined", "-Wl,-no-undefined", "-Wl,-z,defs"}
_OTHER_CXX_LIBRARY = {"-stdlib=libc++", "-nostdlib++", "-nostdlib", "-nodefaultlibs"}


def clang_arguments(arguments: list[str], parts: NativeParts, cxx: bool) -> list[str]:
    ours = parts.compile_flags
    if "-shared" in arguments:
        arguments = [argument for argument in arguments if argument not in _FORBIDS_UNDEFINED]
    elif _STOPS_BEFORE_LINKING.isdisjoint(arguments) and _links_files(arguments):
        ours += ["-Xlinker", str(parts.runtime), "-Wl,--export-dynamic-symbol=__symfleet_*"]
        if cxx and _OTHER_CXX_LIBRARY.isdisjoint(arguments):
            ours += ["-Xlinker", str(cxx_streams(parts))]
    # Build systems probe flags with -Werror, and must not trip over ours.
    return [*arguments, "--start-no-unused-arguments", *ours, "--end-no-unused-arguments"]


def _links_files(arguments: list[str]) -> bool:
    """False for `-v` alone, and for making a precompiled header."""
    if any(argument.endswith("-header") for argument in arguments):
        return False
    return any(argument == "-" or not argument.startswith("-") for argument in arguments)


def _main(driver: str) -> NoReturn:
    try:
        clang, parts = llvm_tool(driver), native_parts()
        arguments = clang_arguments(sys.argv[1:], parts, cxx=driver == "clang++")
    except SymfleetError as error:
        sys.exit(f"symfleet: {error}")
    os.execve(clang, [str(clang), *arguments], parts.environment)


def main_c() -> NoReturn:
    _main("clang")


def main_cxx() -> NoReturn:
    _main("clang++")
