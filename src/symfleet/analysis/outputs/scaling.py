"""How throughput and finds grow with np."""

import operator
from collections.abc import Iterator, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, NullFormatter

from symfleet.analysis import columns, scalability
from symfleet.analysis.cells import Rounds, Row, deviation, mean
from symfleet.analysis.charts.facets import BAND, panel_titles
from symfleet.analysis.charts.medians import medians_by_np
from symfleet.analysis.declared import Cell
from symfleet.analysis.metrics import paired, values
from symfleet.analysis.outputs.time_to_target import COMPRESSION, COMPRESSION_MEANING, race
from symfleet.analysis.results import Results
from symfleet.analysis.scalability import Fit, percentile_interval
from symfleet.analysis.statistics import ratio_interval
from symfleet.analysis.style import GREY, Plot, add_legend
from symfleet.analysis.table import Column, Table

_POINTS = f"A point is the median over rounds, and its bar is {BAND}."
_CORES = "If np goes beyond the machine's physical cores, a vertical line marks them."


def produce(results: Results) -> Iterator[Table | Plot]:
    measured = {cell: rounds for cell, rounds in results.finished.items() if rounds.has("generated")}
    series: dict[Cell, dict[int, Rounds]] = {}
    for cell, rounds in measured.items():
        series.setdefault(cell._replace(np=0), {})[cell.np] = rounds
    # From here on, each is named by its cell with the least np.
    series = {cell._replace(np=min(sizes)): sizes for cell, sizes in series.items()}
    fits = {
        cell: fit
        for cell, sizes in series.items()
        if (fit := scalability.fit({n: values("throughput", rounds) for n, rounds in sizes.items()}))
    }
    yield _speed_ups(series)
    if not measured:
        return
    figure = medians_by_np(
        measured, results.styles, "Inputs generated a second", lambda r: values("throughput", r)
    )
    panels = {panel.get_title(): panel for panel in figure.axes}
    for cell, sizes in series.items():
        colour = results.styles.line(cell.arm, cell.setting)["color"]
        _add_curves(panels[panel_titles(measured)[cell]], sizes, fits.get(cell), colour)
    yield Plot(
        "throughput",
        f"Throughput by np. {_POINTS} With three values of np or more, the curve is the fitted scalability "
        f"law with its 95% bootstrap band. {_CORES}",
        _with_cores(figure, results),
    )
    yield _laws(fits)
    for name, label in (("accepted", "Unique finds"), ("edges", "Final edges")):
        figure = medians_by_np(measured, results.styles, label, operator.itemgetter(name))
        yield Plot(f"{name}-by-np", f"{label} by np. {_POINTS} {_CORES}", _with_cores(figure, results))


def _speed_ups(series: Mapping[Cell, Mapping[int, Rounds]]) -> Table:
    rows = []
    for least, sizes in series.items():
        for cores, rounds in sizes.items():
            throughput = values("throughput", rounds)
            row = least._replace(np=cores)._asdict() | race(rounds, sizes[least.np]) | rounds.counts()
            row |= {name: rounds.mean(name) for name in ("physical_cores", "workers", "accepted", "edges")}
            row |= {"throughput": mean(throughput), "throughput_sd": deviation(throughput)}
            if pairs := paired("throughput", rounds, sizes[least.np]):
                for end, ratio in zip(
                    ("", "_low", "_high"), ratio_interval(pairs.arm, pairs.baseline), strict=True
                ):
                    if cores > least.np or not end:
                        row |= {f"speed_up{end}": ratio, f"efficiency{end}": 100 * ratio * least.np / cores}
            rows.append(row)
    return Table(
        "speed-up",
        "Speed-up",
        "Throughput is the inputs that the engine generates a second, and unique finds are those that the "
        "fleet accepts for new coverage. The baseline is the least np. Speed-up is the geometric mean of "
        "the paired ratios of throughput, and efficiency is that over the ratio of np. "
        f"{COMPRESSION_MEANING}",
        [
            *columns.CELL,
            Column("Cores", "{physical_cores:.0f}"),
            Column("Workers", "{workers:.0f}"),
            columns.ROUNDS,
            columns.spread("Inputs/s", "throughput"),
            columns.interval("Speed-up [95% CI]", "speed_up", ".2f"),
            columns.interval("Efficiency (%)", "efficiency", ".0f"),
            Column("Unique finds", "{accepted:,.0f}"),
            Column("Edges", "{edges:,.0f}"),
            COMPRESSION,
        ],
        rows,
    )


def _laws(fits: Mapping[Cell, Fit]) -> Table:
    rows = []
    for cell, (best, resampled) in fits.items():
        row: Row = cell._asdict()
        for name in (*best._fields, "peak"):
            row[name] = getattr(best, name)[0]
            if resampled:
                row[f"{name}_low"], row[f"{name}_high"] = percentile_interval(getattr(resampled, name))
        rows.append(row)
    return Table(
        "law",
        "The fitted scalability law",
        "Gunther's law, X(n) = lambda n / (1 + sigma (n - 1) + kappa n (n - 1)), fitted to the mean "
        "throughput at each np by least relative error. The 95% percentile intervals come from resampling "
        "the rounds, and do not cover the law's being wrong: it cannot be faster than linear, and takes "
        "threads for cores. The peak is the np with the most throughput, and is an extrapolation beyond the "
        "largest np.",
        [
            columns.TARGET,
            columns.SETTING,
            columns.ARM,
            columns.interval("lambda (inputs/s)", "single", ",.0f"),
            columns.interval("sigma (contention)", "contention", ".4f"),
            columns.interval("kappa (coherency)", "coherency", ".6f"),
            columns.interval("Peak np", "peak", ",.0f"),
        ],
        rows,
    )


def _add_curves(panel: Axes, sizes: Mapping[int, Rounds], fit: Fit | None, colour: str) -> None:
    grid = np.geomspace(min(sizes), max(sizes), 60)
    first = np.median(values("throughput", sizes[min(sizes)]))
    if fit:
        for line in panel.get_lines():
            if line.get_marker() != "None" and line.get_color() == colour:
                line.set_linestyle("none")
        panel.plot(grid, fit.best.throughput(grid), color=colour, linewidth=1, label="fitted law")
        if fit.resampled:
            band = percentile_interval(fit.resampled.throughput(grid))
            panel.fill_between(grid, *band, color=colour, alpha=0.18, linewidth=0)
    panel.plot(grid, first * grid / grid[0], color=GREY, linewidth=0.8, linestyle=":", label="linear")
    if first > 0:
        panel.set_yscale("log")
        low, high = panel.get_ylim()
        decades = LogLocator(subs=(1,) if high > 100 * low else (1, 2, 5))
        panel.yaxis.set_major_locator(decades if high > 8 * low else MaxNLocator(4))
        panel.yaxis.set_major_formatter(EngFormatter(sep=""))
        panel.yaxis.set_minor_formatter(NullFormatter())


def _with_cores(figure: Figure, results: Results) -> Figure:
    used = {str(id_) for rounds in results.finished.values() for id_ in rounds["hardware"]}
    cores = {machine.cores for id_, machine in results.stored.manifest.machines.items() if id_ in used}
    for count in sorted(count for count in cores if 0 < count < max(cell.np for cell in results.finished)):
        for panel in figure.axes:
            panel.axvline(count, color=GREY, linewidth=0.8, linestyle="--", label=f"{count} physical cores")
    return add_legend(figure)
