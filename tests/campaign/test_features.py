"""Each feature of the fleet, in real campaigns whose outcome differs with it on and off."""

import itertools
import re
from pathlib import Path

import pytest

from symfleet.campaign.tuning import tuned
from symfleet.campaign.warden import inherited_environment

DOCS = Path(__file__).parents[2] / "docs"
# Slow enough that a worker holds only two items, so the order of work shows.
WIDE = {"CHAINS": "12", "PACE": "4000"}
GUESSING_SOURCE = """
from symfleet.concolic.proposals import Proposal

class Guess:
    name = "guess"
    def propose(self, job, solved):
        return (Proposal(self.name, splice=(0, 1, bytes([value]))) for value in range(0, 256, 64))

SOURCES = [Guess]
"""


@pytest.fixture
def explore(lab):
    numbers = itertools.count()

    def run(*assignments, np=1, target="chains"):
        lab.out = lab.out.with_name(f"out{next(numbers)}")
        lab.run(lab.command("explore", target, "--np", np, *(f"--set={each}" for each in assignments)))
        return lab.summary()

    return run


def test_the_order_of_work_decides_how_deep_a_few_items_go(lab, explore):
    lab.environment |= WIDE
    fifo = explore("max_items=14", "scheduler=fifo")
    oldest_first = lab.prints("chains", lab.entries())
    deepened = explore("max_items=14", "scheduler=fifo", "deepening=on")
    assert fifo.deepest_generation <= 3 < deepened.deepest_generation
    scored = explore("max_items=14", "scheduler=score")
    assert lab.prints("chains", lab.entries()) - oldest_first
    assert deepened.counters["scheduler.deepened"] > 0 < scored.counters["scheduler.score.ranked"]


def test_directed_mode_reaches_its_target_first(lab, explore):
    lab.environment |= WIDE
    explore("max_items=60", "scheduler=fifo")
    assert "treasure" not in lab.prints("chains", lab.entries())
    directed = explore("max_items=60", "scheduler=fifo", "directed=treasure")
    [winner] = [path for path in lab.entries() if "treasure" in lab.prints("chains", [path])]
    assert f",time:{round(directed.seconds_to_target['treasure'] * 1000)}," in winner.name


def test_a_depth_limit_and_hints_by_their_variables(lab, explore):
    lab.environment |= {"SYMCC_MAX_DEPTH": "2", "SYMCC_EMIT_HINTS": "1"}
    summary = explore()
    assert (summary.deepest_generation, summary.stop_reason) == (2, "dry")
    assert summary.counters["hints.files"] == summary.accepted
    queue = lab.entries()
    for path in queue:
        source = re.search(r",src:(\d+)", path.name)
        data = bytearray((queue[int(source[1])] if source else lab.seeds / "plain").read_bytes())
        for line in (lab.out / "symcc01/hints/queue" / f"{path.name}.hints").read_text().splitlines():
            offset, old, new = line.split(":")
            assert data[int(offset)] == int(old, 16)
            data[int(offset)] = int(new, 16)
        assert data.startswith(path.read_bytes())


def test_adaptive_focus_traces_less_and_loses_nothing(lab, explore):
    lab.environment["CHAINS"] = "1"
    whole = explore()
    assert not (lab.out / "symcc01/hints").exists()
    focused = explore("focus=adaptive")
    lab.check_all_links_found()
    assert focused.counters["focus.narrowed"] > 0
    assert focused.counters["branches"] / focused.executions < whole.counters["branches"] / whole.executions


@pytest.mark.parametrize("kind", ["density", "equal"])
def test_partitions_and_continuations_are_further_items(lab, explore, kind):
    lab.environment["CHAINS"] = "1"
    summary = explore(f"focus={kind}", "max_goals=1", np=2)
    lab.check_all_links_found()
    counters = summary.counters
    assert (
        summary.executions
        == 3 * (summary.published + 1) + counters["focus.partitioned"] + counters["orders.continued"]
    )
    assert counters["orders.followed"] == 2 * counters["focus.partitioned"] > 0
    assert counters["orders.continued"] > 0


def test_a_partition_stays_within_the_users_focus(lab, explore):
    lab.environment["CHAINS"] = "1"
    counters = explore("focus=equal", "focus_bytes=0-15", "multi_solve=0", "strings=off", np=2).counters
    assert lab.prints("chains", lab.entries()) == {"link 0", "link 1", "link 2"}
    assert counters["focus.partitioned"] > 0 < counters["focus.concrete_bytes"]


def test_the_documented_plugin(lab, explore, tmp_path):
    plugin = tmp_path / "mine.py"
    plugin.write_text(re.search(r"```python\n(.*?)```", (DOCS / "extending.md").read_text(), re.DOTALL)[1])
    counters = explore(f"plugins={plugin}", "scheduler=smallest", "max_items=10").counters
    assert counters["scheduler.smallest.ranked"] > 0 < counters["orders.followed"]
    assert counters["source.halves.proposed"] > 0


def test_a_plugins_source_passes_a_gate_that_the_engine_cannot_see(lab, explore, tmp_path):
    def makers(*assignments):
        explore(*assignments, target="gates")
        deep = [path for path in lab.entries() if "depth 1" in lab.prints("gates", [path])]
        return {re.search(r",op:(\w+)", path.name)[1] for path in deep}

    assert not makers()
    plugin = tmp_path / "guess.py"
    plugin.write_text(GUESSING_SOURCE)
    assert "guess" in makers(f"plugins={plugin}")
    assert lab.summary().counters["source.guess.proposed"] > lab.summary().accepted


def test_the_dictionary_by_its_variable(lab, explore, tmp_path):
    dictionary = tmp_path / "tokens"
    dictionary.write_text('"keyword"\n')
    lab.environment["SYMCC_DICT"] = str(dictionary)
    for tokens, finds in (("off", set()), ("on", {"keyword"})):
        explore(f"dictionary_tokens={tokens}", target="keyword")
        assert lab.prints("keyword", lab.entries()) == finds
    assert lab.summary().counters["source.dictionary.proposed"] > 0


def test_a_later_way_of_setting_wins():
    groups = tuned(
        [("fleet.max-depth", "2"), ("MAX_DEPTH", "3")], {"SYMCC_MAX_DEPTH": "1", "SYMCC_TIMEOUT": "7"}
    )
    assert (groups["fleet"].max_depth, groups["engine"].timeout) == (3, 7)


def test_a_campaign_inherits_no_variable_that_would_sway_it(monkeypatch):
    for name in ("SYMCC_FOCUS_BYTES", "AFL_DISABLE_TRIM"):
        monkeypatch.setenv(name, "1")
        assert name not in inherited_environment()


def test_the_table_of_settings_is_current(lab):
    assert lab.run([lab.command("", "")[0], "settings"]) == (DOCS / "settings.md").read_text()
