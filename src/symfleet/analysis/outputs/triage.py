"""Streaming triage against a new process for each input."""

from collections.abc import Iterator

from symfleet.analysis import columns
from symfleet.analysis.cells import deviation
from symfleet.analysis.results import Results
from symfleet.analysis.statistics import ratio_interval
from symfleet.analysis.table import Table


def produce(results: Results) -> Iterator[Table]:
    rows = []
    for row, rounds in results.rows("streaming_ms"):
        for name in ("streaming_ms", "one_shot_ms"):
            row |= {name: rounds.mean(name), f"{name}_sd": deviation(rounds[name])}
        ratio = ratio_interval(rounds["one_shot_ms"], rounds["streaming_ms"])
        rows.append(row | dict(zip(("ratio", "ratio_low", "ratio_high"), ratio, strict=True)))
    yield Table(
        "triage",
        "Streaming against one-shot triage",
        "Milliseconds to learn the edges of one input: from a fork server that stays, as workers do, or by "
        "starting afl-showmap for it. Both are timed after the campaign, on the same hundred inputs from its "
        "queue. These are means and standard deviations over finished rounds.",
        [
            *columns.CELL,
            columns.ROUNDS,
            columns.spread("Streaming (ms)", "streaming_ms", ".3f"),
            columns.spread("One-shot (ms)", "one_shot_ms", ".2f"),
            columns.interval("Speed-up [95% CI]", "ratio", ",.1f"),
        ],
        rows,
    )
