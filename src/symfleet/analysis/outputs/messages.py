"""How much masters and workers send."""

from collections.abc import Iterator

from symfleet.analysis import columns
from symfleet.analysis.cells import mean, quotient
from symfleet.analysis.results import Results
from symfleet.analysis.table import Column, Table

_ROLES = ("master", "worker")


def produce(results: Results) -> Iterator[Table]:
    rows = []
    for row, rounds in results.rows("generated"):
        sent = {role: rounds.counter(f"{role}.bytes_sent") for role in _ROLES}
        for role in _ROLES:
            messages = rounds.counter(f"{role}.messages_sent")
            row[f"{role}_messages_per_second"] = mean(messages / rounds["elapsed_seconds"])
            row[f"{role}_message_bytes"] = mean(quotient(sent[role], messages))
        row["megabytes"] = mean(sent["master"] + sent["worker"]) / 1e6
        row["bytes_per_input"] = mean(quotient(sent["master"] + sent["worker"], rounds["generated"]))
        rows.append(row)
    yield Table(
        "messages",
        "Messages",
        "Means over finished rounds. Inputs stay in the shared store, so messages carry their hashes and the "
        "changes to coverage. The last column is all traffic over the inputs generated.",
        [
            *columns.CELL,
            Column("From masters (/s)", "{master_messages_per_second:,.0f}"),
            Column("Mean bytes", "{master_message_bytes:,.0f}"),
            Column("From workers (/s)", "{worker_messages_per_second:,.0f}"),
            Column("Mean bytes", "{worker_message_bytes:,.0f}"),
            Column("In all (MB)", "{megabytes:,.2f}"),
            Column("Bytes an input", "{bytes_per_input:,.1f}"),
        ],
        rows,
    )
