"""Simulated: how busy the masters are, and how efficient the fleet is, on more cores than are at hand.

    python benchmarks/fleet/projection.py [TARGET...]

The real state machines run on a simulated clock and one host. Each item is drawn from a real campaign's, with
its time, finds and branch keys. A master's turn costs the CPU time that it really takes here, plus that of
really sending and receiving its messages through MPI, plus the measured time of its changes on disk.
Contention for memory, for the file system and between sibling threads is not modelled.

The opening draws from one worker's first 25 s, as if finds never ran out. The plateau is the rest of a long
campaign, when inputs are visited again. It draws from the items above effort 0, and assumes one find in a
hundred items.

Efficiency is the time spent on items, over np times the campaign's time.
"""

import itertools
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import msgspec
import numpy as np
from real import TARGETS, logged_campaign

from symfleet.campaign.allocation import allocate
from symfleet.campaign.settings import CampaignSettings
from symfleet.concolic.results import BRANCH_MAP_KEYS
from symfleet.concolic.settings import MAX_EFFORT
from symfleet.corpus.records import Explored, Kept, Traits
from symfleet.corpus.store import Store
from symfleet.coverage.keyset import HISTORY, Delta
from symfleet.fleet.limits import Patience
from symfleet.fleet.link import SHORTEST_NAP, Link
from symfleet.fleet.protocol import Envelope, Find, Findings, Work
from symfleet.fleet.query_log import LoggedItem
from symfleet.fleet.rank import MPI
from symfleet.fleet.root import Goal
from symfleet.fleet.simulation.cluster import Cluster, Node
from symfleet.fleet.simulation.disk import Disk
from symfleet.program import Outcome, Program

NPS = (32, 128, 190)
RECORDED_SECONDS = 25.0
PLATEAU_FINDS_PER_ITEM = 0.01
SIMULATED_ITEMS = 10_000
WARM_UP_SECONDS = 0.5
"""Left out, since every worker then gets its first snapshot."""
CORPUS = 5000
LATENCY = 50e-6


class Replay:
    """Both the conditions of the simulation and the maker of every worker's items."""

    patience = Patience(lease=65.0)
    history = HISTORY
    revisits = True

    def __init__(self, items: list[LoggedItem], disk_seconds: float, key_seconds: float) -> None:
        self.items = items
        self.key_seconds = key_seconds
        self.chance = random.Random(0)
        self.features = itertools.count(8)
        self.spans: list[tuple[float, float]] = []
        self._disk_seconds = disk_seconds
        self._link = Link(MPI.COMM_SELF, {0: []}, Counter())

    def runner(self, node: Node, disk: Disk) -> "Replayer":
        return Replayer(self, node, disk)

    def delays(self) -> Iterable[float]:
        return (LATENCY,)

    def master_cost(self, computed: float, messages: list[Envelope], disk_writes: int) -> float:
        """Both ends of every message are charged to the master."""
        start = time.thread_time()
        for _, group in itertools.groupby(
            sorted(messages, key=lambda each: each.rank), lambda each: each.rank
        ):
            self._link.send(Envelope(0, message) for _, message in group)
        self._link.receive()
        return computed + time.thread_time() - start + disk_writes * self._disk_seconds

    def nap(self, *, quiet: bool) -> float:
        return SHORTEST_NAP


class Replayer:
    def __init__(self, replay: Replay, node: Node, disk: Disk) -> None:
        self._replay = replay
        self._node = node
        self._disk = disk

    def learn(self, coverage: Delta | None, branches: Delta | None) -> None:
        keys = sum(len(delta.keys) for delta in (coverage, branches) if delta)
        self._node.now += keys * self._replay.key_seconds

    def forget_coverage(self) -> None:
        pass

    def counters(self, *, final: bool) -> dict[str, int]:
        return {}

    def run(self, work: Work, deadline: float) -> Findings:
        replay, node = self._replay, self._node
        item = replay.chance.choice(replay.items)
        replay.spans.append((node.now, node.now + item.seconds))
        node.now += item.seconds
        finds = []
        for count in item.finds:
            features = list(itertools.islice(replay.features, count))
            self._disk.staging.add(name := str(features[0]))
            finds.append(Find(name, name, Traits(1), Outcome.OK, 0, "", features))
        return Findings(finds, [replay.chance.randrange(BRANCH_MAP_KEYS) for _ in range(item.branch_keys)])


def seconds_per_disk_change(folder: Path) -> float:
    store = Store(folder, 1)
    store.begin_epoch()
    names = [str(number) for number in range(1000)]
    for name in names:
        store.stage(name, b"find")
    start = time.thread_time()
    for name in names:
        store.promote(name, name)
        (folder / name).hardlink_to(store.objects / name)
        store.lease(name)
    return (time.thread_time() - start) / (3 * len(names))


def seconds_per_key() -> float:
    """What a worker pays to decode a key of a delta and set it in its map."""
    keys = random.Random(0).sample(range(BRANCH_MAP_KEYS), 100_000)
    flags, message = np.ones(BRANCH_MAP_KEYS, np.uint8), msgspec.msgpack.encode(keys)
    start = time.thread_time()
    flags[np.array(msgspec.msgpack.decode(message), np.uint32)] = 1
    return (time.thread_time() - start) / len(keys)


def grown_corpus(replay: Replay, *, explored: bool) -> Disk:
    disk = Disk()
    for number in range(CORPUS):
        disk.staging.add(name := f"id:{number:06d},")
        disk.keep(name, Kept(name, "queue", name, 0, [next(replay.features)]))
        if explored:
            disk.note(Explored(name, MAX_EFFORT, []))
    return disk


def project(replay: Replay, disk: Disk, threads: int) -> str:
    allocation = allocate(CampaignSettings(arm="concolic", program=Program(Path())), list(range(threads)))
    mean = sum(item.seconds for item in replay.items) / len(replay.items)
    seconds = SIMULATED_ITEMS * mean / max(NPS)
    end = WARM_UP_SECONDS + seconds
    cluster = Cluster(replay, disk, len(allocation.ranks), allocation.masters, Goal(until_dry=False))
    for master in cluster.masters.values():
        master.crew.on_one_host = True
    cluster.root.resume(disk.journal)
    cluster.run(WARM_UP_SECONDS)
    for node in cluster.nodes:
        node.master_seconds = 0.0
    cluster.run(end)
    masters = [cluster.nodes[rank].master_seconds for rank in cluster.masters]
    spans = np.clip(replay.spans, WARM_UP_SECONDS, end)
    lengths = spans[:, 1] - spans[:, 0]
    working = lengths.sum() - (sum(masters) if len(allocation.ranks) > threads else 0)
    rate, efficiency = np.count_nonzero(lengths) / seconds, working / threads / seconds
    busiest = min(max(masters) / seconds, 1)
    return f"{threads:>5}{len(masters):>9}{rate:>10,.0f}{busiest:>16.1%}{efficiency:>12.1%}"


def phases(recorded: list[LoggedItem]) -> dict[str, list[LoggedItem]]:
    deep = [item for item in recorded if item.effort]
    barren = [msgspec.structs.replace(item, finds=[]) for item in deep]
    finds_per_item = sum(len(item.finds) for item in deep) / len(deep)
    return {"opening": recorded, "plateau": deep + barren * int(finds_per_item / PLATEAU_FINDS_PER_ITEM)}


def report(target: str, folder: Path) -> None:
    # The first item also loads the engine.
    recorded = logged_campaign(target, folder, 1, seconds=RECORDED_SECONDS)[1][1:]
    with tempfile.TemporaryDirectory() as scratch:
        costs = seconds_per_disk_change(Path(scratch)), seconds_per_key()
    for phase, items in phases(recorded).items():
        for size in NPS:
            replay = Replay(items, *costs)
            disk = grown_corpus(replay, explored=phase == "plateau")
            print(f"{target:<12}{phase:<8}{project(replay, disk, size)}", flush=True)


if __name__ == "__main__":
    print("simulated              np  masters   items/s  busiest master  efficiency")
    for name in sys.argv[1:] or TARGETS:
        with tempfile.TemporaryDirectory() as out:
            report(name, Path(out))
