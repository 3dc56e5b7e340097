"""A line for each exploration, from which benchmarks measure repeated work and take real costs."""

from pathlib import Path

import msgspec


class LoggedItem(msgspec.Struct):
    rank: int
    effort: int
    seconds: float
    finds: list[int]
    """The number of new features of each."""
    branch_keys: int
    asked: list[int]
    """The engine's key for each query."""


def log_item(folder: Path, item: LoggedItem) -> None:
    with (folder / f"queries-{item.rank}.jsonl").open("ab") as log:
        log.write(msgspec.json.encode(item) + b"\n")


def read_items(folder: Path) -> list[LoggedItem]:
    decoder = msgspec.json.Decoder(LoggedItem)
    return [
        item
        for log in sorted(folder.glob("queries-*.jsonl"))
        for item in decoder.decode_lines(log.read_bytes())
    ]
