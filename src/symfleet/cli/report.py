"""A summary as text."""

from symfleet.campaign.summary import KILLED, RUNNING, Summary

_STATES = {
    RUNNING: "running",
    KILLED: "killed; the same command resumes it",
    "time": "finished: its time is up",
    "dry": "finished: nothing is left to explore",
    "items": "finished: it has done its work items",
    "interrupted": "interrupted; the same command resumes it",
    "failed": "failed",
}
_LISTED_INSTANCES = 6


def headline(summary: Summary) -> str:
    return (
        f"{summary.seconds:.0f} s: {summary.edges:,} edges, {summary.accepted:,} of {summary.generated:,} "
        f"candidates kept, {summary.crashes:,} crashes, {summary.hangs:,} hangs"
    )


def describe(summary: Summary) -> str:
    budget = f" of {summary.budget:g}" if summary.budget else ""
    total = f" of {summary.total_edges:,}" if summary.total_edges else ""
    rows = [
        (
            "campaign",
            f"{summary.arm}, np={summary.np}, {_STATES.get(summary.stop_reason, summary.stop_reason)}",
        ),
        (
            "time",
            f"{summary.seconds:.1f}{budget} s, {summary.cpu_seconds:.1f} CPU seconds, launch {summary.epoch}",
        ),
        ("coverage", f"{summary.edges:,}{total} edges, {summary.crashes:,} crashes, {summary.hangs:,} hangs"),
    ]
    for target, seconds in summary.seconds_to_target.items():
        rows.append(("target", f"{target}: {'not reached' if seconds is None else f'after {seconds:.2f} s'}"))
    if summary.workers:
        rows += _fleet_rows(summary)
    if summary.afl:
        rows += _afl_rows(summary)
    return "\n".join(f"{label:<11}{text}" for label, text in rows)


def _fleet_rows(summary: Summary) -> list[tuple[str, str]]:
    counters = summary.counters
    within = counters.get("funnel.duplicate_content", 0) + counters.get("funnel.duplicate_worker_map", 0)
    stale = counters.get("funnel.duplicate_stale_map", 0)
    return [
        (
            "fleet",
            f"{summary.masters} masters, {summary.workers} workers ({summary.parked} parked), "
            f"{summary.executions:,} inputs explored, {summary.waiting:,} waiting, "
            f"generation {summary.deepest_generation}",
        ),
        (
            "funnel",
            f"{summary.generated:,} generated, {summary.reported:,} reported, {summary.accepted:,} accepted",
        ),
        ("duplicates", f"{within:,} within a worker, {stale:,} through a stale map"),
        ("workers", _phases(counters, "worker.")),
        ("masters", _phases(counters, "master.")),
    ]


def _afl_rows(summary: Summary) -> list[tuple[str, str]]:
    rows = [("AFL++", f"{len(summary.afl)} instances, {summary.afl_executions:,} executions")]
    rows += (
        (
            f" {afl.name}",
            f"{afl.state}, {afl.edges:,} edges, {afl.queue:,} in queue, {afl.executions:,} runs"
            + (
                " (edges and runs lag up to a minute)" if afl.state == RUNNING and "-c" in afl.options else ""
            ),
        )
        for index, afl in enumerate(summary.afl)
        if index < _LISTED_INSTANCES or afl.state.startswith("died")
    )
    if summary.workers:
        exchange = f"{summary.published:,} published, {summary.scanned:,} scanned"
        rows.append(("exchange", f"{exchange}, {summary.imported:,} imported"))
    return rows


def _phases(counters: dict[str, int], role: str) -> str:
    times = {
        name.removeprefix(role).removesuffix("_ns"): value
        for name, value in counters.items()
        if name.startswith(role) and name.endswith("_ns") and name != f"{role}cpu_ns"
    }
    total = sum(times.values())
    ranked = sorted(times.items(), key=lambda item: -item[1])
    return (
        ", ".join(f"{value / total:.0%} {name}" for name, value in ranked if value > total / 200)
        or "starting"
    )
