"""A campaign's progress: a live block on a terminal, and an occasional line in a log."""

import sys
from typing import TYPE_CHECKING, Self

from symfleet.campaign.summary import Summary
from symfleet.cli.report import describe, headline

if TYPE_CHECKING:
    from rich.live import Live

_LOG_SECONDS = 10.0


class Display:
    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet
        self._live: Live | None = None
        self._next_line = 0.0
        self._warned: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def show(self, summary: Summary) -> None:
        self._warn(summary)
        if self._quiet:
            return
        if sys.stdout.isatty():
            self._draw(describe(summary))
        elif summary.seconds >= self._next_line:
            self._next_line = summary.seconds + _LOG_SECONDS
            print(headline(summary), flush=True)

    def finish(self, summary: Summary) -> None:
        self._close()
        self._warn(summary)
        if not self._quiet:
            print(describe(summary), flush=True)

    def _draw(self, text: str) -> None:
        from rich.live import Live
        from rich.text import Text

        if self._live is None:
            self._live = Live(auto_refresh=False, transient=True)
            self._live.start()
        self._live.update(Text(text), refresh=True)

    def _close(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None

    def _warn(self, summary: Summary) -> None:
        for warning in summary.warnings:
            if warning not in self._warned:
                self._warned.add(warning)
                print(f"symfleet: warning: {warning}", file=sys.stderr, flush=True)
