"""One seeded campaign through a maze, with every fault that the protocol promises to survive."""

import math
import random
from collections import Counter
from collections.abc import Iterator

import msgspec

from symfleet.concolic.settings import MAX_EFFORT
from symfleet.corpus.records import SEED_SOURCE, Explored, Imported
from symfleet.fleet.frontier import MAX_STRIKES
from symfleet.fleet.limits import Patience
from symfleet.fleet.protocol import Envelope, Findings
from symfleet.fleet.root import Goal
from symfleet.fleet.simulation.cluster import Cluster, Node
from symfleet.fleet.simulation.disk import Disk, require
from symfleet.fleet.simulation.maze import Maze, MazeRunner

_TROUBLED_EPOCHS = 3
_HORIZON = 300.0


class _Weather:
    patience = Patience(lease=1.0, absence=3.0, shutdown=1.0)
    history = 2
    revisits = False

    def __init__(self, chance: random.Random, maze: Maze, events: Counter[str], faults: int) -> None:
        self._chance = chance
        self._maze = maze
        self._events = events
        self._faults = faults
        self._duplicates = chance.choice((0.0, 0.1, 0.4))
        self._stragglers = chance.choice((0.0, 0.05, 0.3))

    def runner(self, node: Node, disk: Disk) -> MazeRunner:
        return MazeRunner(self._maze, disk, node.rank, lambda findings: self._take_time(node, findings))

    def delays(self) -> Iterator[float]:
        chance = self._chance
        yield chance.uniform(0, 0.2 if chance.random() < self._stragglers else 0.005)
        while chance.random() < self._duplicates:
            self._events["duplicates"] += 1
            yield chance.expovariate(3.0)

    def master_cost(self, computed: float, messages: list[Envelope], disk_writes: int) -> float:
        return 0.0

    def nap(self, *, quiet: bool) -> float:
        return 0.1 if quiet else 0.002

    def _take_time(self, node: Node, findings: Findings) -> Findings:
        chance = self._chance
        node.now += chance.uniform(0.001, 0.03)
        if not self._faults or chance.random() > 0.08:
            return findings
        self._faults -= 1
        fault = chance.choice(("dead workers", "hung workers", "hung workers", "oversized results"))
        self._events[fault] += 1
        if fault == "dead workers":
            node.dead = True
        elif fault == "hung workers":
            node.now += self.patience.lease * chance.uniform(0.9, 2.0)
        else:
            return msgspec.structs.replace(findings, branches=[1 << 40])
        return findings


def run_schedule(seed: int) -> Counter[str]:
    """Raises ViolationError if a promise is broken. Returns counts of what the fleet went through."""
    chance = random.Random(seed)
    maze, disk = Maze(chance), Disk()
    events: Counter[str] = Counter()
    for epoch in range(_TROUBLED_EPOCHS + 1):
        troubled = epoch < _TROUBLED_EPOCHS
        # Fewer faults than strikes, so that no task may be given up.
        weather = _Weather(chance, maze, events, MAX_STRIKES - 1 if troubled else 0)
        masters = chance.choice((1, 1, 2, 3))
        cluster = Cluster(weather, disk, 2 * masters + chance.randint(0, 4), masters, Goal())
        root = cluster.root
        root.resume(disk.journal)
        kept_features = {key for record in disk.kept.values() for key in record.features}
        require(kept_features <= root.crew.coverage.keys, "coverage never shrinks over a resume")
        for entrance in map(str, range(maze.entrances)):
            if entrance not in root.ledger:
                root.offer(Imported(entrance, SEED_SOURCE, entrance))

        killed_at = chance.uniform(0, 1.5) if troubled and chance.random() < 0.3 else math.inf
        cluster.run(min(killed_at, _HORIZON))
        require(root.finished or killed_at < math.inf, "every run ends")
        for master in cluster.masters.values():
            events.update(
                {name: count for name, count in master.crew.counters.items() if name.startswith("master.")}
            )
        events["epochs with several masters"] += masters > 1
        if root.finished and root.stop_reason == "dry":
            events["continuations"] += sum(
                isinstance(each, Explored) and bool(each.order) for each in disk.journal
            )
            _check_complete(maze, disk, root.crew.coverage.keys)
            return events
        events["failed epochs" if root.finished else "kills"] += 1
        disk.begin_epoch(chance.randint(disk.flushed, len(disk.journal)))
    require(False, "a run without faults ends dry")
    return events


def _check_complete(maze: Maze, disk: Disk, coverage: set[int]) -> None:
    require(coverage == set(maze.features), "no find is lost")
    kept = sorted(key for record in disk.kept.values() for key in record.features)
    require(kept == sorted(maze.features[maze.entrances :]), "each find is kept once")
    inputs = [
        *map(str, range(maze.entrances)),
        *(name for name, kept in disk.kept.items() if kept.kind == "queue"),
    ]
    explored = sorted(
        (record.digest, record.effort)
        for record in disk.journal
        if isinstance(record, Explored) and not record.order
    )
    wanted = sorted((digest, effort) for digest in inputs for effort in range(MAX_EFFORT + 1))
    require(explored == wanted, "each task is committed once")
