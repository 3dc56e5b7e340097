"""Each feature of the engine, on a compiled program whose outcome differs with the feature on and off."""

import os
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symfleet.concolic.engine import Engine
from symfleet.concolic.hints import hints_between, hints_text
from symfleet.concolic.layout import EventKind
from symfleet.concolic.orders import Action, Order
from symfleet.concolic.portfolio import Portfolio
from symfleet.concolic.settings import EngineSettings
from symfleet.dictionary import read_dictionary
from symfleet.errors import SymfleetError
from symfleet.program import MAX_INPUT_BYTES, Outcome, Program
from symfleet.variables import with_environment

SEED = b"abcd end" + b"01234567" * 30
MAGIC = b"\xde\xc0\xed\x5e"
PLAIN = {
    "multi_solve": 0,
    "strings": False,
    "dictionary_tokens": False,
    "checksums": False,
    "fragments": False,
    "prefix_dag": False,
    "solver_component": "exact",
}


@pytest.fixture
def engine(compiled, tmp_path):
    """engine(puzzle, **settings) has every feature off but those named."""

    def start(puzzle, **settings):
        program = Program(compiled("features.c", "-O1"), (puzzle, "@@"))
        settings = EngineSettings(**PLAIN | {"solver_timeout": 50} | settings)
        return Engine(program, settings, tmp_path, seed=1, tokens=[b"other", b"keyword"])

    return start


def made(engine, order=Order(), data=SEED, effort=0):  # noqa: B008
    return [candidate.data for candidate in engine.explore(data, effort, order=order).candidates]


def wins(engine, order=Order()):  # noqa: B008
    """In one visit."""
    return any(engine.observe(data, 5)[0] is Outcome.CRASH for data in made(engine, order))


def changed(inputs):
    return {hint.offset for data in inputs if len(data) == len(SEED) for hint in hints_between(SEED, data)}


@pytest.mark.parametrize(
    ("puzzle", "off", "on"),
    [
        ("magic_loop", {}, {"multi_solve": 1}),
        ("magic_chain", {}, {"multi_solve": 1}),
        ("scored_bytes", {}, {"multi_solve": 1}),
        ("scored_fields", {"multi_solve": 1}, {"multi_solve": 2}),
        ("far_fields", {"multi_solve": 2}, {"multi_solve": "blind", "focus_bytes": "0-240"}),
        ("longer_keyword", {}, {"strings": True}),
        ("longer_token", {}, {"strings": True}),
        ("inserted_needle", {}, {"strings": True}),
        ("token", {}, {"dictionary_tokens": True}),
        ("sum_after_the_gate", {}, {"checksums": True}),
        ("wide_range", {}, {"solver_component": "diverse"}),
    ],
)
def test_one_visit_wins_only_with_the_feature(engine, puzzle, off, on):
    for settings, expected in ((off, False), (on, True)):
        with engine(puzzle, **settings) as started:
            assert wins(started) == expected


@pytest.mark.parametrize("checksums", [False, True])
def test_a_failed_checksum_is_mended_in_every_input(engine, checksums):
    with engine("failed_sum", checksums=checksums) as started:
        assert wins(started)
        assert wins(started) == checksums


@pytest.mark.parametrize("fragments", [False, True])
def test_records_of_two_inputs_are_combined(engine, fragments):
    with engine("two_records", fragments=fragments) as started:
        made(started, data=b"Akey;" * 2)
        inputs = {data for _ in range(4) for data in made(started, data=b"Bvalue;" * 2, effort=2)}
        assert any(started.observe(data, 5)[0] is Outcome.CRASH for data in inputs) == fragments


def test_a_magic_string_is_not_followed_past_the_time_out(engine):
    with engine("magic_then_hang", multi_solve=1) as started:
        exploration = started.explore(SEED, seconds=0.6)
        assert exploration.outcome is Outcome.HANG
        assert list(exploration.candidates)
        assert not exploration.counters["source.magic.runs"]


def test_a_scan_of_the_largest_input_leaves_room_for_later_branches(engine):
    with engine("scan_then_gate") as started:
        assert any(data.endswith(MAGIC) for data in made(started, data=b"0" * MAX_INPUT_BYTES))


def test_the_half_flip(engine):
    with engine("magic_loop", multi_solve=1) as started:
        assert SEED[:3] + b"correc" + SEED[9:] in made(started)


@pytest.mark.parametrize(("fast", "rung"), [(True, "inversion"), (False, "smt")])
def test_fast_solving_spares_the_solver(engine, fast, rung):
    with engine("two_gates", fast_solve=fast) as started:
        exploration = started.explore(SEED)
        assert {each.rung for each in exploration.candidates if MAGIC in each.data} == {rung}
        assert bool(exploration.counters["smt.queries"]) != fast


def test_focus_by_setting_and_by_order(engine):
    with engine("two_gates", focus_bytes="8-11") as started:
        assert changed(made(started)) == {8, 9, 10, 11}
        assert changed(made(started, Order(focus=(16, 32)))) == {20}
        assert started.density(SEED, 5).nonzero()[0].tolist() == [0, 1, 2, 3, 8, 9, 10, 11, 20]


@pytest.mark.parametrize("shared", [False, True])
def test_a_shared_prefix_is_not_refuted_twice(engine, shared):
    with engine("contradiction", prefix_dag=shared) as started:
        started.explore(b"\0" * 16, 1)
        again = started.explore(b"\0" * 9 + b"x" * 7, 1).counters
        assert (again["prefix_dag.reused"] > 0, again["goals.impossible"] == 0) == (shared, shared)


def test_targets_actions_and_overrides(engine):
    with engine("two_gates") as started:
        assert changed(made(started)) == {0, 1, 2, 3, 8, 9, 10, 11, 20}
        trace = started.tracer.trace.record
        events = trace["events"][: trace["counts"]["events"]]
        first, _, last = (
            int(e["site"]) + 1 - int(trace["nodes"]["value"][e["node"]])
            for e in events[events["kind"] == EventKind.BRANCH]
        )
        assert changed(made(started, Order(target=last))) == {20}
        assert 0 not in changed(made(started, Order(actions=((first, Action.SKIP),)), effort=1))
        assert started.explore(SEED, order=Order(target=last, overrides=(("fast_solve", False),))).counters[
            "smt.queries"
        ]
    with engine("wide_range") as started:
        assert not wins(started)
        started.explore(SEED)
        trace = started.tracer.trace.record
        event = trace["events"][trace["counts"]["events"] - 1]
        side = int(event["site"]) + 1 - int(trace["nodes"]["value"][event["node"]])
        assert wins(started, Order(actions=((side, Action.SAMPLE),)))


def test_another_engine_continues_without_solving_the_start_again(engine):
    with engine("scored_bytes") as whole:
        expected = made(whole)
    with engine("scored_bytes", max_goals=3) as first:
        exploration = first.explore(SEED)
        start = [candidate.data for candidate in exploration.candidates]
    with engine("scored_bytes") as second:
        rest = made(second, Order(continuation=exploration.continuation))
    assert start and rest
    assert sorted(start + rest) == sorted(expected)


@pytest.mark.parametrize("paying", ["exact", "diverse"])
def test_the_portfolio_follows_yield_per_second(paying):
    portfolio, chosen = Portfolio(seed=1), []
    for _ in range(300):
        chosen.append(portfolio.choose())
        portfolio.reward(chosen[-1], 1, 0.01 if chosen[-1] == paying else 0.1)
    assert chosen[100:].count(paying) > 170


def test_the_learned_strategy_is_what_runs(engine):
    with engine("wide_range", solver_component="learned") as started:
        sampled = []
        for _ in range(60):
            sampled.append(bool(started.explore(SEED, 1).counters["rung.diverse.models"]))
            started.reward(5 * sampled[-1], 0.01)
        assert sum(sampled[30:]) > 25


def test_a_plugin_adds_a_rung_and_a_source(engine, tmp_path):
    plugin = tmp_path / "plugin.py"
    plugin.write_text(
        "from symfleet.concolic.proposals import Proposal\n"
        "from symfleet.concolic.workspace import Status\n"
        "class Guess:\n"
        "    name, exact, takes = 'guess', True, Status.SOLVED\n"
        "    def solve(self, job): job.counters['guess.goals'] += len(job.goals)\n"
        "    def propose(self, job, solved): yield Proposal(self.name, splice=(4, 11, b'keyword'))\n"
        "RUNGS = SOURCES = [Guess]\n"
    )
    with engine("token", plugins=(str(plugin),)) as started:
        assert started.explore(SEED).counters["guess.goals"] > 0
        assert wins(started)


def test_hints_and_the_dictionary_by_hand(compiled, tmp_path):
    (tmp_path / "input").write_bytes(SEED)
    (tmp_path / "dictionary").write_text('word="keyword"\n')
    variables = {"OUTPUT_DIR": "out", "INPUT_FILE": "input", "EMIT_HINTS": "1", "DICT": "dictionary"}
    environment = os.environ | {f"SYMCC_{name}": value for name, value in variables.items()}
    subprocess.run(
        [compiled("features.c", "-O1"), "token", "input"], cwd=tmp_path, env=environment, check=True
    )
    outputs = [file.read_bytes() for file in (tmp_path / "out").iterdir()]
    assert b"4:20:6b\n" in outputs
    assert any(b"keyword" in output for output in outputs)


@given(st.binary(max_size=40), st.binary(max_size=40))
def test_hints_are_bytes_of_the_child_that_the_parent_lacks(parent, child):
    hints = hints_between(parent, child)
    assert all(child[at] == new != old == parent.ljust(40, b"\0")[at] for at, old, new in hints)
    assert len(parent) != len(child) or len(hints) == sum(a != b for a, b in zip(parent, child, strict=True))
    assert hints_text(hints).count("\n") == len(hints)


@given(
    st.lists(st.binary(min_size=1, max_size=9), unique=True),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
    st.booleans(),
)
def test_a_dictionary_reads_the_same_however_it_is_saved(tmp_path_factory, tokens, newline, bom):
    file = tmp_path_factory.getbasetemp() / "dictionary"
    lines = [
        "# comment",
        'rare@2="x"',
        *('  t = "' + "".join(f"\\x{byte:02X}" for byte in token) + '"' for token in tokens),
    ]
    file.write_bytes(newline.join(lines).encode("utf-8-sig" if bom else "utf-8"))
    assert read_dictionary(file) == tokens


@pytest.mark.parametrize(
    ("variable", "value", "allowed"),
    [
        ("SYMCC_MULTI_SOLVE", "3", "0, 1, 2, blind"),
        ("SYMCC_FAST_SOLVE", "maybe", "on, off"),
        ("SYMCC_TIMEOUT", "0", "a number above 0"),
        ("SYMCC_FOCUS_BYTES", "9-3", "start <= end"),
        ("SYMCC_SOLVER_COMPONENT", "best", "diverse, exact, learned"),
    ],
)
def test_a_bad_value_is_named_with_what_is_allowed(variable, value, allowed):
    with pytest.raises(SymfleetError, match=f"{variable}.*{allowed}"):
        with_environment(EngineSettings(), {variable: value})
