"""The campaigns that failed, were not run, or finished only at a later attempt."""

from collections import Counter
from collections.abc import Iterator

from symfleet.analysis import columns
from symfleet.analysis.results import Results
from symfleet.analysis.table import Column, Table

_OUTCOMES = {"ok": "retried", "failed": "failed", "not_run": "not run"}


def produce(results: Results) -> Iterator[Table]:
    rows = [
        cell._asdict() | {"campaigns": count, "outcome": _OUTCOMES[status], "reason": reason}
        for cell, rounds in results.cells.items()
        for (status, reason), count in Counter(
            (status, reason)
            for status, reason in zip(rounds.planned("status"), rounds.planned("reason"), strict=True)
            if isinstance(reason, str)
        ).items()
    ]
    yield Table(
        "problems",
        "Campaigns that failed, were retried or were not run",
        "A campaign that did not finish adds no value to any mean, and its round is left unpaired.",
        [
            *columns.CELL,
            Column("Campaigns", "{campaigns}"),
            Column("Outcome", "{outcome}", numeric=False),
            Column("Reason", "{reason}", numeric=False),
        ],
        rows,
    )
