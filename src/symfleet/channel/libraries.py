"""The libraries that AFL++ loads, built into the user's cache on first use."""

from pathlib import Path
from typing import Literal

from symfleet.cache import cache_entry
from symfleet.channel.settings import ChannelSettings
from symfleet.compiler.native import NATIVE

_SOURCES = NATIVE / "afl"


def library(name: Literal["mutator", "data_coverage"]) -> Path:
    entry = cache_entry(name, [Path(__file__), *_SOURCES.iterdir()])
    if not entry.exists():
        from symfleet.compiler.builders import build_once, run_tool

        flags = ("-O2", "-Wall", "-shared", "-fPIC", "-fno-builtin", _SOURCES / f"{name}.c")
        build_once(entry, lambda folder: run_tool("clang", *flags, "-o", folder / f"{name}.so"))
    return entry / f"{name}.so"


def build_libraries(settings: ChannelSettings) -> None:
    """Before a campaign's clock starts."""
    if settings.live_channel:
        library("mutator")
    if settings.data_coverage:
        library("data_coverage")
