"""That every feature fires on libarchive: its counters are above zero in a real campaign with it on.

    python benchmarks/fleet/features.py [SECONDS]

Some settings exclude each other, so it takes two campaigns. The exit status is 1 if a counter is zero.
"""

import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from real import settings_for

from symfleet.campaign.run import run_campaign
from symfleet.campaign.settings import Arm
from symfleet.campaign.tuning import tuned

DIRECTED = "rar5_read_header"
TOKENS = ("ustar", "070701", "070707", "!<arch>", "MSCF", "-lh5-", "#mtree", "WARC/1.0", "CD001", "Rar!")


class Feature(NamedTuple):
    settings: str
    counters: str


CAMPAIGNS: dict[Arm, list[Feature]] = {
    "hybrid": [
        Feature("multi_solve=2", "source.joint.proposed source.magic.proposed"),
        Feature("scheduler=score", "scheduler.score.ranked scheduler.concolic_ancestry"),
        Feature("emit_hints=on", "hints.files hints.in_place hints.as_tokens"),
        Feature("focus=adaptive", "focus.narrowed focus.widened"),
        Feature("fast_solve=on", "rung.cache.models rung.inversion.models rung.search.models"),
        Feature("deepening=on", "scheduler.deepened"),
        Feature("dictionary_tokens=on", "source.dictionary.proposed"),
        Feature("prefix_dag=on", "prefix_dag.reused"),
        Feature("solver_component=learned", "strategy.exact strategy.diverse rung.diverse.models"),
        Feature("strings=on", "source.strings.proposed"),
        Feature("checksums=on", "checksums.repaired"),
        Feature("fragments=on", "source.fragments.proposed"),
        Feature(f"directed={DIRECTED}", "scheduler.directed"),
        Feature("data_coverage=on", "data_coverage.comparisons"),
        Feature("live_channel=on", "channel.delivered channel.imported scheduler.content_duplicates"),
        Feature("pinned_havoc=on", "pinned_havoc.runs"),
    ],
    "concolic": [
        Feature("multi_solve=blind", "source.joint.proposed"),
        Feature("focus=density", "focus.partitioned"),
        Feature("focus_bytes=0-1023", "focus.concrete_bytes"),
        Feature("max_depth=2", "scheduler.beyond_max_depth"),
        Feature("max_goals=64", "orders.continued"),
        Feature(
            "scheduler=every_order plugins=benchmarks/fleet/every_order.py",
            "orders.with_target orders.with_actions orders.with_strategy orders.with_overrides",
        ),
    ],
}


def all_fire(arm: Arm, seconds: float, folder: Path) -> bool:
    features = CAMPAIGNS[arm]
    changes = (word.partition("=")[::2] for feature in features for word in feature.settings.split())
    dictionary = folder / "dictionary"
    dictionary.write_text("".join(f'"{token}"\n' for token in TOKENS))
    settings = settings_for(
        "libarchive", folder, arm=arm, np=2, seconds=seconds, dictionary=dictionary, **tuned(changes, {})
    )
    summary = run_campaign(settings, folder / "out")
    for feature in features:
        counts = (f"`{name}` {summary.counters.get(name, 0):,}" for name in feature.counters.split())
        print(f"| {arm} | `{feature.settings.split()[0]}` | {', '.join(counts)} |")
    print(
        f"{arm}: {summary.seconds:.0f} s, {summary.edges:,} edges, generation {summary.deepest_generation}, "
        f"seconds to target {summary.seconds_to_target}",
        file=sys.stderr,
    )
    return all(name in summary.counters for feature in features for name in feature.counters.split())


if __name__ == "__main__":
    print("| Campaign | Setting | Counters |\n| --- | --- | --- |")
    fired = []
    for each in CAMPAIGNS:
        with tempfile.TemporaryDirectory() as scratch:
            fired.append(all_fire(each, float(sys.argv[1]) if sys.argv[1:] else 60.0, Path(scratch)))
    sys.exit(not all(fired))
