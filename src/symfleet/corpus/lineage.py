"""Whether an AFL++ find descends from one of the engine's, through any number of instances."""

from collections.abc import Iterator

from symfleet.corpus.names import field, first_name

_Place = tuple[str, str]
"""An instance, and an id in its queue."""


class Lineage:
    def __init__(self, peer: str) -> None:
        """`peer` is the name of the concolic side's folder."""
        self._peer = peer
        self._names: dict[_Place, str] = {}
        self._concolic: dict[_Place, bool] = {}

    def add(self, source: str, name: str) -> None:
        self._names[source, name[3:9]] = name

    def mark(self, source: str, name: str) -> None:
        """This entry has the content of a concolic find, whatever AFL++ has named it."""
        self._concolic[source, name[3:9]] = True

    def is_concolic(self, source: str, name: str) -> bool:
        seen: set[_Place] = set()
        waiting = [(source, name[3:9])]
        while waiting:
            place = waiting.pop()
            if place[0] == self._peer or self._concolic.get(place):
                self.mark(source, name)
                return True
            if place not in seen and place not in self._concolic:
                seen.add(place)
                waiting += self._parents(place)
        self._concolic |= dict.fromkeys(seen, False)
        return False

    def _parents(self, place: _Place) -> Iterator[_Place]:
        name = self._names.get(place, "")
        source = field(name, "sync") or place[0]
        # The ids in a name from before a resume have been given to other entries since.
        if source == self._peer or name == first_name(name):
            yield from ((source, number) for number in (field(name, "src") or "").split("+") if number)
