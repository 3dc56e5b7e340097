"""Which counters speak for a block, and how to tell a real hit from a collision.

Sites are hashed into the hit counts, so two may share a slot. But a block is left as often as it is entered,
which gives a second opinion on a site from the slots around it.
"""

from collections import Counter, defaultdict

from symfleet.directed.compass import Witness
from symfleet.directed.graph import Block, Graph, Site


class Flow:
    def __init__(self, graph: Graph) -> None:
        self._blocks = graph.blocks
        self._owners = Counter(site.slot for site in graph.sites)
        self._into: defaultdict[int, list[Site]] = defaultdict(list)
        self._falls_from: defaultdict[int, list[int]] = defaultdict(list)
        self._uncounted: set[int] = set()
        """Blocks that an exception or a computed goto enters."""
        for site in graph.sites:
            self._into[site.destination].append(site)
        for number, block in enumerate(graph.blocks):
            if block.successors and not block.slots:
                follows = _sure_successor(block)
                self._uncounted.update(each for each in block.successors if each != follows)
                if follows is not None:
                    self._falls_from[follows].append(number)

    def witness(self, site: Site) -> Witness:
        if self._owners[site.slot] == 1:
            return Witness(site.slot)
        if site.source is None:
            return Witness(site.slot, tuple(self._next_branch(site.destination)))
        sites, complete = self._inflow(site.source)
        if not complete:
            return Witness(site.slot)
        others = tuple(slot for slot in self._blocks[site.source].slots if slot != site.slot)
        return Witness(site.slot, tuple(each.slot for each in sites), others)

    def witnesses_of(self, number: int) -> list[Witness]:
        """The block has run if one of these was hit."""
        sites, complete = self._inflow(number)
        if not complete:
            block = self._blocks[number]
            sites += (Site(slot, number, to) for slot, to in zip(block.slots, block.successors, strict=False))
        return [self.witness(site) for site in sites]

    def _inflow(self, number: int) -> tuple[list[Site], bool]:
        """The last sites before a block, and whether every way to it passes one."""
        upstream = [number]
        for block in upstream:
            upstream += (before for before in self._falls_from.get(block, ()) if before != number)
        sites = [site for block in upstream for site in self._into.get(block, ())]
        return sites, self._uncounted.isdisjoint(upstream)

    def _next_branch(self, number: int) -> list[int]:
        """The slots of the first branch from a block on, unless a call that may never return comes first."""
        block = self._blocks[number]
        while not block.callees and not block.slots:
            follows = _sure_successor(block)
            if follows is None or follows <= number:
                break
            number, block = follows, self._blocks[follows]
        return [] if block.callees else block.slots


def _sure_successor(block: Block) -> int | None:
    """Of a block without a branch. A call that can throw has two successors, and returns to the first."""
    return block.successors[0] if len(block.successors) in (1, 2) else None
