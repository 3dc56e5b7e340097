"""Shortest ways to the targets. A way is as long as the number of branches on it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from symfleet.directed.compass import Compass, Route
from symfleet.directed.flow import Flow
from symfleet.directed.graph import INDIRECT, Graph
from symfleet.directed.places import Places
from symfleet.errors import SymfleetError

INDIRECT_CALL_COST = 100
"""A call through a pointer may reach any function. The cost keeps that guess behind the known ways."""


def make_compass(binary: Path, targets: Sequence[str]) -> Compass:
    """Each target is a function or `file:line` of a program that symfleet-cc built."""
    graph = Graph(binary)
    places = Places(graph)
    goals = {target: sorted(places.blocks_of(target)) for target in targets}
    flow, backwards = Flow(graph), _reversed_edges(graph)
    slots = np.array([site.slot for site in graph.sites], np.int32)
    destinations = np.array([site.destination for site in graph.sites])
    is_shared = np.bincount(slots)[slots] > 1
    shared = {site: flow.witness(graph.sites[site]) for site in np.flatnonzero(is_shared).tolist()}
    routes = []
    for target, blocks in goals.items():
        arrivals = {witness for block in blocks for witness in flow.witnesses_of(block)}
        if not arrivals:
            raise SymfleetError(
                f"no counter tells whether {target} is reached, since only an exception or a computed goto "
                "leads there. Name a function that it calls, or a line behind a branch in it."
            )
        distances = dijkstra(backwards, indices=blocks, min_only=True)[destinations].astype(np.float32)
        order = np.argsort(distances, kind="stable")[: np.isfinite(distances).sum()]
        doubtful = {place: shared[site] for place, site in enumerate(order.tolist()) if site in shared}
        routes.append(Route(target, slots[order], distances[order], doubtful, sorted(arrivals)))
    return Compass(tuple(routes))


def _reversed_edges(graph: Graph) -> csr_array:
    """The blocks, and one more node between all indirect calls and all functions."""
    pointer = len(graph.blocks)
    edges = []
    for function in graph.functions:
        edges.append((function.entry, pointer, INDIRECT_CALL_COST))
        for number, block in enumerate(function.blocks, function.entry):
            for successor in block.successors:
                edges.append((successor, number, 1 if block.slots else 0))
            for callee in block.callees:
                if callee == INDIRECT:
                    edges.append((pointer, number, 0))
                else:
                    edges += ((each.entry, number, 0) for each in graph.definitions(callee, function))
    heads, tails, costs = np.array(edges, np.int32).T
    # A zero that is stored is an edge to csgraph.
    return csr_array((costs.astype(float), (heads, tails)), shape=(pointer + 1, pointer + 1))
