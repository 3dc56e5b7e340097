"""What AFL++ says of itself, read from its folder."""

import contextlib
import struct
from collections.abc import Iterable
from pathlib import Path

from symfleet.campaign.summary import AflInstance
from symfleet.corpus.names import entry_names, field, first_name
from symfleet.corpus.receipts import Receipts


def read_stats(fuzzer: Path) -> dict[str, str]:
    """Empty until the instance has run its seeds."""
    try:
        text = (fuzzer / "fuzzer_stats").read_text(errors="surrogateescape")
    except FileNotFoundError:
        return {}
    pairs = (line.partition(":") for line in text.splitlines())
    return {key.strip(): value.strip() for key, _, value in pairs}


def refresh(instance: AflInstance, fuzzer: Path) -> None:
    """Older versions rewrite the file in place. If a part is missing, the last reading stays.

    The file can be a minute old, so the folders have their say in what has been kept.
    """
    stats = read_stats(fuzzer)
    with contextlib.suppress(KeyError, ValueError):
        instance.executions = int(stats["execs_done"])
        instance.edges = int(stats["edges_found"])
        instance.total_edges = int(stats["total_edges"])
        instance.queue = max(int(stats["corpus_count"]), len(entry_names(fuzzer / "queue")))
        instance.crashes = max(int(stats["saved_crashes"]), _numbered(fuzzer / "crashes"))
        instance.hangs = max(int(stats["saved_hangs"]), _numbered(fuzzer / "hangs"))
        instance.stability = float(stats["stability"].rstrip("%"))


def _numbered(folder: Path) -> int:
    """A resume moves crashes and hangs aside, and their ids go on."""
    return max((int(name[3:].partition(",")[0]) + 1 for name in entry_names(folder)), default=0)


def scanned(fuzzers: Iterable[Path], peer: str) -> int:
    """How far the furthest instance has read the peer's queue."""
    furthest = 0
    for fuzzer in fuzzers:
        with contextlib.suppress(FileNotFoundError, struct.error):
            furthest = max(furthest, *struct.unpack("=I", (fuzzer / ".synced" / peer).read_bytes()))
    return furthest


def imported(fuzzers: Iterable[Path], peer: str) -> int:
    """How many of the peer's entries some instance has taken into its queue, by sync or by the channel."""
    names = (
        first_name(name)
        for fuzzer in fuzzers
        for name in map(Receipts(fuzzer).true_name, entry_names(fuzzer / "queue"))
    )
    return len({field(name, "src") for name in names if field(name, "sync") == peer})
