"""What a study's settings mean."""

from collections.abc import Iterator

from symfleet.analysis import columns
from symfleet.analysis.results import Results
from symfleet.analysis.table import Column, Table


def produce(results: Results) -> Iterator[Table]:
    used = {cell.setting for cell in results.cells}
    rows = [
        {"setting": name, "like": notes.like, "description": notes.description}
        for name, notes in results.notes.settings.items()
        if name in used and notes.description
    ]
    yield Table(
        "settings",
        "Settings",
        "A setting that is like another differs from it only as described, and is compared with it.",
        [
            columns.SETTING,
            Column("Like", "{like}", numeric=False),
            Column("Meaning", "{description}", numeric=False),
        ],
        rows if len(used) > 1 else [],
    )
