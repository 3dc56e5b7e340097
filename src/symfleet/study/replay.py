"""Measures a campaign by running what it kept on the target's one AFL++ binary."""

import re
from pathlib import Path

import msgspec
import numpy as np

from symfleet.build.target import Target
from symfleet.corpus.records import SEED_SOURCE
from symfleet.coverage.executor import AflExecutor
from symfleet.program import Program
from symfleet.study.inputs import RUN_SECONDS, SCRATCH, bench, counted_inputs, run_plainly

FORMAT = 1
_FAULT = re.compile(rb"symfleet-fault (\d+)$", re.MULTILINE)


class Replay(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    total_edges: int
    seed_edges: int
    inputs: int
    curve: list[tuple[float, int]]
    """Each time at which the count of edges rose, with the new count. It starts at 0 s."""
    faults: dict[int, float]
    """The time at which each planted fault was first found."""

    @property
    def edges(self) -> int:
        return self.curve[-1][1]

    def auc(self, budget: float) -> float:
        """The area under the curve in edge-seconds. A campaign that ran dry keeps its edges to the end."""
        times, edges = np.array(self.curve).T
        return float(np.diff(times, append=budget) @ edges)

    def sampled(self, budget: float, steps: int) -> list[tuple[float, int]]:
        """The curve as seen at even steps, without the points at which it had not changed."""
        times, edges = np.array(self.curve).T
        grid = np.linspace(0, budget, steps + 1)
        seen, first = np.unique(edges[np.searchsorted(times, grid, side="right") - 1], return_index=True)
        return [(round(float(time), 6), int(count)) for time, count in zip(grid[first], seen, strict=True)]


def replay(target: Target, binary: Path, out: Path, budget: float) -> Replay:
    """Hangs are left out, because how far one gets depends on the machine."""
    out = out.absolute()
    curve, seed_edges, inputs, edges = {0.0: 0}, 0, 0, 0
    # afl-showmap counts the lazy set-up in a process's first run too.
    with bench(target, binary) as program, AflExecutor(program, SCRATCH, keep_first_runs=True) as executor:
        reached = np.zeros_like(executor.counts)
        for find, data in counted_inputs(out, budget, ("queue", "crashes")):
            executor.run(data, RUN_SECONDS)
            reached |= executor.counts
            inputs += 1
            if (count := int(np.count_nonzero(reached))) > edges:
                edges = curve[max(find.seconds, 0.0)] = count
            if find.source == SEED_SOURCE:
                seed_edges = edges
        faults = _faults(program, out, budget) if target.proofs else {}
    return Replay(
        total_edges=executor.total_edges,
        seed_edges=seed_edges,
        inputs=inputs,
        curve=list(curve.items()),
        faults=faults,
    )


def planted_faults(target: Target) -> tuple[int, ...]:
    proofs = target.proofs.iterdir() if target.proofs else ()
    return tuple(sorted(int(proof.name) for proof in proofs if proof.name.isdecimal()))


def _faults(program: Program, out: Path, budget: float) -> dict[int, float]:
    found: dict[int, float] = {}
    for find, data in counted_inputs(out, budget, ("crashes",)):
        ended = run_plainly(program, [data], {})
        # A program may echo its input, so only the last such line before a fatal signal is the fault's.
        if ended and ended.returncode < 0 and (numbers := _FAULT.findall(ended.stderr)):
            found.setdefault(int(numbers[-1]), find.seconds)
    return found
