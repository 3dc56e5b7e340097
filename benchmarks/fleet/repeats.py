"""The share of solver queries that repeat another worker's, with 12 real workers and a fixed number of items.

    python benchmarks/fleet/repeats.py [TARGET...]

A query is the engine's key for a branch in its context. One worker on as many items is the yardstick.
"""

import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from real import TARGETS, logged_campaign

WORKERS = 12
ITEMS = 1000

if __name__ == "__main__":
    print("target      workers  items  queries  repeated  accepted  stale  edges")
    for name in sys.argv[1:] or TARGETS:
        for workers in (1, WORKERS):
            with tempfile.TemporaryDirectory() as folder:
                summary, items = logged_campaign(name, Path(folder), workers, items=ITEMS)
            askers: defaultdict[int, Counter[int]] = defaultdict(Counter)
            for item in items:
                for key in item.asked:
                    askers[key][item.rank] += 1
            queries = sum(ranks.total() for ranks in askers.values())
            # Of those who asked the same, the one who asked least is taken to have been first.
            repeated = sum(ranks.total() - min(ranks.values()) for ranks in askers.values())
            stale = summary.counters.get("funnel.duplicate_stale_map", 0)
            print(
                f"{name:<12}{workers:>7}{len(items):>7}{queries:>9}{repeated / queries:>10.2%}"
                f"{summary.accepted:>10}{stale:>7}{summary.edges:>7}"
            )
