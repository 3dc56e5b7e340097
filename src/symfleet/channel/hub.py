"""A campaign's channel: its folder, what each AFL++ instance needs to join, and what they have counted."""

import contextlib
import struct
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from symfleet.channel.libraries import library
from symfleet.channel.log import ENGINE_LOG, PEER_LOG, Sender, Use, renew
from symfleet.channel.settings import ChannelSettings

LINK_NAME = ".channel"
_COMPARISONS = struct.Struct("=Q")


class Tally(NamedTuple):
    counters: Counter[str]
    scanned: int
    """How far the furthest instance has run the concolic queue."""


class Hub:
    def __init__(self, settings: ChannelSettings, folder: Path) -> None:
        """`folder` does not exist yet. Its parent is removed at the campaign's end."""
        self._settings = settings
        self._folder = folder

    @contextlib.contextmanager
    def opened(self, attached: Path | None) -> Iterator[None]:
        """`attached` is the folder of an instance that the user started, where its mutator looks for us."""
        self._folder.mkdir()
        self.renew_logs()
        with contextlib.ExitStack() as stack:
            # A link that leads somewhere belongs to another campaign, which keeps it.
            if attached and self._settings.live_channel and not (link := attached / LINK_NAME).exists():
                link.unlink(missing_ok=True)
                link.symlink_to(self._folder)
                stack.callback(link.unlink, missing_ok=True)
            yield

    def renew_logs(self) -> None:
        for name in (ENGINE_LOG, PEER_LOG):
            renew(self._folder / name)

    def sender(self, source: str, *, hints: bool) -> Sender | None:
        """The engine's end."""
        use = Use.HINTS * hints | Use.PINNED_HAVOC * self._settings.pinned_havoc
        return Sender(self._folder / ENGINE_LOG, source, Use(use)) if self._settings.live_channel else None

    def has_data_coverage(self, index: int, permanent: int) -> bool:
        """It goes to the instances without CmpLog, unless the first is the only one that always runs."""
        return self._settings.data_coverage and index % 2 == int(permanent > 1)

    def joined(self, name: str, environment: Mapping[str, str], *, data_coverage: bool) -> dict[str, str]:
        """An instance's environment with our libraries before any of the user's own."""
        variables, libraries = dict(environment), {}
        if self._settings.live_channel:
            libraries["AFL_CUSTOM_MUTATOR_LIBRARY"] = library("mutator")
            variables["SYMFLEET_CHANNEL_FOLDER"] = str(self._folder)
            variables["SYMFLEET_CHANNEL_NAME"] = name if self._settings.share_finds else ""
        if data_coverage:
            libraries["AFL_PRELOAD"] = library("data_coverage")
            counter = self._folder / f"{name}.comparisons"
            counter.write_bytes(_COMPARISONS.pack(0))
            variables["SYMFLEET_COMPARISONS_FILE"] = str(counter)
        for variable, path in libraries.items():
            # These variables are lists, and the cache's path may hold one of their separators.
            link = self._folder / f"{name}-{path.name}"
            link.symlink_to(path)
            variables[variable] = ":".join(filter(None, (str(link), variables.get(variable))))
        return variables

    def tally(self) -> Tally:
        counters: Counter[str] = Counter()
        scanned = 0
        for path in self._folder.glob("*.counters"):
            own = {name: int(count) for name, count in map(str.split, path.read_text().splitlines())}
            scanned = max(scanned, own.pop("scanned", 0))
            counters.update(own)
        for path in self._folder.glob("*.comparisons"):
            counters["data_coverage.comparisons"] += _COMPARISONS.unpack(path.read_bytes())[0]
        return Tally(counters, scanned)
