"""One epoch of a fleet as a discrete-event simulation."""

import heapq
import itertools
import math
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Protocol

from symfleet.fleet.crew import Crew
from symfleet.fleet.deputy import Deputy
from symfleet.fleet.frontier import Frontier
from symfleet.fleet.limits import Patience
from symfleet.fleet.planner import Planner
from symfleet.fleet.protocol import Envelope, Message
from symfleet.fleet.roles import ROOT, assign_groups
from symfleet.fleet.root import Goal, Root
from symfleet.fleet.schedulers import Payoff
from symfleet.fleet.settings import FleetSettings
from symfleet.fleet.simulation.disk import Disk
from symfleet.fleet.worker import Runner, Worker


@dataclass(eq=False)
class Node:
    rank: int
    now: float = 0.0
    """Its own clock, which runs ahead of the cluster's while it is busy."""
    wakes_at: float = math.inf
    inbox: list[Envelope] = field(default_factory=list)
    dead: bool = False
    master_seconds: float = 0.0


class Conditions(Protocol):
    """What differs between a fault schedule and a projection of speed."""

    patience: Patience
    history: int
    revisits: bool

    def runner(self, node: Node, disk: Disk) -> Runner:
        """Its `run` advances the node's clock."""

    def delays(self) -> Iterable[float]:
        """When each copy of one message arrives."""

    def master_cost(self, computed: float, messages: list[Envelope], disk_writes: int) -> float:
        """The seconds of a master's turn, in which its state machine really computed for so long."""

    def nap(self, *, quiet: bool) -> float: ...


class Cluster:
    def __init__(self, conditions: Conditions, disk: Disk, ranks: int, masters: int, goal: Goal) -> None:
        self.now = 0.0
        self.nodes = [Node(rank) for rank in range(ranks)]
        self.masters: dict[int, Root | Deputy] = {}
        self._conditions = conditions
        self._disk = disk
        self._workers: dict[int, tuple[Worker, int]] = {}
        self._events: list[tuple[float, int, Node, Envelope | None]] = []
        self._order = itertools.count()
        groups = assign_groups(ranks, masters)
        for master, workers in groups.items():
            frontier = Frontier(disk.lease if masters > 1 else None, revisits=conditions.revisits)
            crew = Crew(workers, frontier, conditions.patience, 0.0, conditions.history, Counter())
            if master == ROOT:
                planner = Planner(FleetSettings(), Payoff(), crew.counters)
                self.root = self.masters[ROOT] = Root(
                    crew, list(groups)[1:], disk, goal, conditions.patience, planner
                )
            else:
                self.masters[master] = Deputy(crew, disk.discard)
            for rank in workers:
                node = self.nodes[rank]
                self._workers[rank] = Worker(conditions.runner(node, disk), _clock_of(node)), master
        for node in self.nodes:
            self._wake(node, 0.0)

    def run(self, until: float) -> None:
        """Until the root has finished, or that time has come."""
        while not self.root.finished and self._events[0][0] <= until:
            self.now, _, node, envelope = heapq.heappop(self._events)
            if node.dead:
                continue
            if envelope:
                node.inbox.append(envelope)
                self._wake(node, max(node.now, self.now))
            elif self.now == node.wakes_at:
                node.now, node.wakes_at = self.now, math.inf
                arrived, node.inbox = node.inbox, []
                (self._turn_master if node.rank in self.masters else self._turn_worker)(node, arrived)

    def _turn_master(self, node: Node, arrived: list[Envelope]) -> None:
        master, writes, start = self.masters[node.rank], self._disk.writes, time.thread_time()
        for rank, message in arrived:
            master.receive(rank, message, node.now)
        master.advance(node.now)
        computed = time.thread_time() - start
        cost = self._conditions.master_cost(
            computed, arrived + master.crew.outbox, self._disk.writes - writes
        )
        node.master_seconds += cost
        node.now += cost
        for rank, message in master.crew.outbox:
            self._send(node, rank, message)
        master.crew.outbox.clear()
        node.dead = master.finished
        self._wake(node, node.now + self._conditions.nap(quiet=not arrived))
        node.now += self._conditions.nap(quiet=False)

    def _turn_worker(self, node: Node, arrived: list[Envelope]) -> None:
        worker, master = self._workers[node.rank]
        for _, message in arrived:
            worker.receive(message)
        worked = worker.step()
        if node.dead:
            return
        for message in worker.outbox:
            self._send(node, master, message)
        worker.outbox.clear()
        if worked:
            self._wake(node, node.now)
        else:
            node.now += self._conditions.nap(quiet=False)

    def _send(self, sender: Node, rank: int, message: Message) -> None:
        for delay in self._conditions.delays():
            event = (sender.now + delay, next(self._order), self.nodes[rank], Envelope(sender.rank, message))
            heapq.heappush(self._events, event)

    def _wake(self, node: Node, at: float) -> None:
        if at < node.wakes_at:
            node.wakes_at = at
            heapq.heappush(self._events, (at, next(self._order), node, None))


def _clock_of(node: Node) -> Callable[[], float]:
    return lambda: node.now
