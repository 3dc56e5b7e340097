"""The mpi4py adapter: messages out and in, without ever blocking or spinning."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable

import msgspec
from mpi4py import MPI

from symfleet.fleet.protocol import Envelope, Message

SHORTEST_NAP = 0.001
_LONGEST_NAP = 0.01


class Link:
    """Ranks are named by their place in `world`. With several masters, each group has a communicator of its
    own, and the masters have one more."""

    def __init__(self, world: MPI.Intracomm, groups: dict[int, list[int]], counters: Counter[str]) -> None:
        self._counters = counters
        self._prefix = "master" if world.rank in groups else "worker"
        self._encode = msgspec.msgpack.Encoder().encode
        self._decode = msgspec.msgpack.Decoder(list[Message]).decode
        self._status = MPI.Status()
        self._sending: list[tuple[MPI.Request, bytes]] = []
        self._receiving: list[tuple[MPI.Request, int, bytearray]] = []
        self._last_traffic = time.monotonic()
        self.master = master = max(rank for rank in groups if rank <= world.rank)
        members = [master, *groups[master]]
        self._channels: list[tuple[MPI.Comm, list[int]]] = [(world, members)]
        if len(groups) > 1:
            self._channels = [(world.Split(master, world.rank), members)]
            control = world.Split(0 if world.rank == master else MPI.UNDEFINED, world.rank)
            if world.rank == master:
                self._channels.append((control, list(groups)))
        self._routes = {
            rank: (channel, local) for channel, ranks in self._channels for local, rank in enumerate(ranks)
        }

    def send(self, envelopes: Iterable[Envelope]) -> None:
        """All that goes to one rank travels as one MPI message."""
        batches = defaultdict(list)
        for rank, message in envelopes:
            batches[rank].append(message)
        for rank, messages in batches.items():
            channel, local = self._routes[rank]
            payload = self._encode(messages)
            request = channel.Isend(payload, local)
            if not request.Test():
                self._sending.append((request, payload))
            self._counters[f"{self._prefix}.messages_sent"] += len(messages)
            self._counters[f"{self._prefix}.bytes_sent"] += len(payload)
            self._last_traffic = time.monotonic()

    def receive(self) -> list[Envelope]:
        if self._sending:
            self._sending = [entry for entry in self._sending if not entry[0].Test()]
        status = self._status
        for channel, ranks in self._channels:
            # Open MPI looks at the wire only after a probe has failed, so one failure proves nothing.
            while (found := channel.Improbe(status=status) or channel.Improbe(status=status)) is not None:
                buffer = bytearray(status.Get_count())
                self._receiving.append((found.Irecv(buffer), ranks[status.Get_source()], buffer))
        if not self._receiving:
            return []
        self._last_traffic = time.monotonic()
        arrived: list[Envelope] = []
        pending, self._receiving = self._receiving, []
        for entry in pending:
            request, rank, buffer = entry
            if request.Test():
                arrived += [Envelope(rank, message) for message in self._decode(buffer)]
            else:
                self._receiving.append(entry)
        return arrived

    def nap(self) -> None:
        """Sleep the longer, the longer it has been quiet. A blocking receive would spin a core."""
        quiet = time.monotonic() - self._last_traffic
        time.sleep(min(SHORTEST_NAP + quiet / 4, _LONGEST_NAP))

    def drain(self, seconds: float) -> None:
        """See the last messages off."""
        deadline = time.monotonic() + seconds
        while self._sending and time.monotonic() < deadline:
            self.receive()
            self.nap()
