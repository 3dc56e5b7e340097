"""A made-up program whose whole coverage is known, and a worker's runner for it.

An input is a room and the door that led there. Each room is one edge and one key of the branch map.
"""

import random
from collections.abc import Callable
from typing import NamedTuple

from symfleet.concolic.orders import Order
from symfleet.concolic.settings import MAX_EFFORT
from symfleet.corpus.records import Traits
from symfleet.coverage.features import feature
from symfleet.coverage.keyset import Delta
from symfleet.fleet.protocol import SURVEY, Find, Findings, Work
from symfleet.fleet.simulation.disk import Disk, require
from symfleet.program import Outcome


class Door(NamedTuple):
    room: int
    effort: int


class Maze:
    def __init__(self, chance: random.Random) -> None:
        self.entrances = chance.randint(1, 3)
        rooms = range(self.entrances + chance.randint(3, 20))
        self.doors: list[list[Door]] = [[] for _ in rooms]
        for room in rooms[self.entrances :]:
            for parent in {chance.randrange(room) for _ in range(chance.randint(1, 3))}:
                self.doors[parent].append(Door(room, chance.randint(0, MAX_EFFORT)))
        self.outcomes = [
            Outcome.OK if self.doors[room] or room < self.entrances else chance.choice(list(Outcome))
            for room in rooms
        ]
        self.features = [feature(self.outcomes[room], room + 1) for room in rooms]


class MazeRunner:
    def __init__(self, maze: Maze, disk: Disk, rank: int, take_time: Callable[[Findings], Findings]) -> None:
        self._maze = maze
        self._disk = disk
        self._rank = rank
        self._take_time = take_time
        self._coverage: set[int] = set()
        self._version = 0
        self._branches: set[int] = set()

    def learn(self, coverage: Delta | None, branches: Delta | None) -> None:
        if coverage:
            require(coverage.since in (0, self._version), "deltas join up")
            require(coverage.version > self._version, "coverage never shrinks")
            self._coverage.update(coverage.keys)
            self._version = coverage.version
        if branches:
            self._branches.update(branches.keys)

    def forget_coverage(self) -> None:
        self._coverage.clear()
        self._version = 0

    def counters(self, *, final: bool) -> dict[str, int]:
        return {}

    def run(self, work: Work, deadline: float) -> Findings:
        maze, room = self._maze, int(work.task.digest.partition("/")[0])
        if work.task.effort == SURVEY:
            return self._take_time(Findings(features=[maze.features[room]]))
        known = set() if work.retry else self._branches
        solved = [
            door.room
            for door in maze.doors[room]
            if door.effort <= work.task.effort and door.room not in known and not work.task.order
        ]
        known.update(solved)
        # A visit opens two doors, and leaves the others that it has claimed to a continuation.
        wanted = work.task.order.continuation if work.task.order else bytes(solved)
        finds = []
        for reached in wanted[:2]:
            if (key := maze.features[reached]) not in self._coverage:
                self._coverage.add(key)
                staged = f"{self._rank}-{work.generation}-{work.token}-{reached}"
                self._disk.staging.add(staged)
                finds.append(
                    Find(f"{reached}/{room}", staged, Traits(1), maze.outcomes[reached], 0, "door", [key])
                )
        return self._take_time(
            Findings(finds, solved, rest=[Order(continuation=wanted[2:])] if wanted[2:] else [])
        )
