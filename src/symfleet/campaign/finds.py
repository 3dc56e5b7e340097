"""Every input that a campaign kept, with its time of discovery."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from symfleet.campaign.layout import Layout
from symfleet.campaign.manifest import Manifest, read_manifest
from symfleet.corpus.files import read_json, write_json
from symfleet.corpus.names import KINDS, Kind, entry_names, field, first_name
from symfleet.corpus.receipts import Receipts
from symfleet.corpus.records import SEED_SOURCE

_TIMES_FORMAT = 1


class Find(NamedTuple):
    path: Path
    seconds: float
    """Since the launch, over all resumes. It can be a little past the budget."""
    kind: Kind
    """`queue`, `crashes` or `hangs`."""
    source: str
    """`seed`, or the finder's folder: `symcc01`, `fuzzer01`, ..."""


class _AflTimes(msgspec.Struct):
    format: int = _TIMES_FORMAT
    seconds: dict[str, dict[str, float]] = {}
    """By instance, then by the name that an entry was first given."""


def finds(out: Path) -> Iterator[Find]:
    """The finds of any arm in the order of their times, seeds first.

    A copy that one AFL++ instance imported from a peer is left out, since the peer's own entry is there.
    """
    manifest = read_manifest(Layout(out))
    layout = Layout(out, manifest.attached)
    found = [Find(path, 0.0, "queue", SEED_SOURCE) for path in sorted(layout.seeds.glob("*"))]
    for kind in KINDS:
        folder = layout.concolic / kind
        found += (
            Find(folder / name, _stamp(name), kind, layout.concolic.name)
            for name in sorted(entry_names(folder))
        )
    found += _afl_finds(layout, manifest)
    return iter(sorted(found, key=lambda find: find.seconds))


def record_afl_times(layout: Layout, manifest: Manifest) -> None:
    """Fix the times of this epoch's AFL++ finds, which a resume or a copy of the folder would lose."""
    times = _AflTimes()
    for find in _afl_finds(layout, manifest):
        times.seconds.setdefault(find.source, {})[first_name(find.path.name)] = find.seconds
    write_json(layout.afl_times, times)


def _afl_finds(layout: Layout, manifest: Manifest) -> Iterator[Find]:
    recorded = read_json(layout.afl_times, _AflTimes, _TIMES_FORMAT) if layout.afl_times.exists() else None
    for fuzzer in layout.fuzzers():
        known = recorded.seconds.get(fuzzer.name, {}) if recorded else {}
        entries = list(_own_entries(fuzzer))
        # AFL++ counts from the end of its start-up. Trimming only ever makes a file's mtime later, so the
        # least difference between mtime and stamp is when its clock began.
        began = min(
            (path.stat().st_mtime - _stamp(name) for path, name, _ in entries if name not in known),
            default=0.0,
        )
        offset = manifest.seconds_before + began - manifest.launched
        for path, name, kind in entries:
            yield Find(path, known.get(name, round(offset + _stamp(name), 3)), kind, fuzzer.name)


def _own_entries(fuzzer: Path) -> Iterator[tuple[Path, str, Kind]]:
    """On a resume AFL++ moves `queue` through `_resume`, and gives `crashes` and `hangs` a dated name."""
    patterns: dict[str, Kind] = {
        "queue": "queue",
        "_resume": "queue",
        "crashes*": "crashes",
        "hangs*": "hangs",
    }
    receipts = Receipts(fuzzer)
    for pattern, kind in patterns.items():
        for folder in sorted(fuzzer.glob(pattern)):
            for name in sorted(entry_names(folder)):
                first = first_name(name)
                if (
                    first.startswith("id:")
                    and field(first, "time")
                    and not field(receipts.true_name(first), "sync")
                ):
                    yield folder / name, first, kind


def _stamp(name: str) -> float:
    return int(field(name, "time") or 0) / 1000
