from collections import Counter

import pytest

from symfleet.corpus.records import Traits
from symfleet.coverage.features import FEATURE_LIMIT
from symfleet.fleet.crew import Crew
from symfleet.fleet.frontier import Frontier
from symfleet.fleet.limits import MAX_FINDS, Patience
from symfleet.fleet.protocol import HELLO, Ack, Find, Findings, Item, Ready, Result, Revoke, Tally, Task
from symfleet.program import MAX_INPUT_BYTES, Outcome


def item(digest, effort=0):
    return Item(Task(digest, effort), (0, 0, 0))


def crew_of(workers, inputs, effort=0):
    crew = Crew(range(1, workers + 1), Frontier(None, revisits=False), Patience(10), 0, 9, Counter())
    for rank in range(1, workers + 1):
        crew.receive(rank, Ready(1, HELLO), 0)
    for number in range(inputs):
        crew.frontier.add(item(str(number), effort))
    return crew


def sent(crew, now=0):
    crew.advance(now)
    envelopes, crew.outbox = crew.outbox, []
    return envelopes


def find(size=1, features=(8,)):
    return Find("digest", "staged", Traits(size), Outcome.OK, 0, "rung", list(features))


def test_every_worker_gets_a_task_before_any_gets_two_and_each_holds_several():
    assert sorted(rank for rank, _ in sent(crew_of(3, 3))) == [1, 2, 3]
    crew = crew_of(3, 100)
    assert min(Counter(rank for rank, _ in sent(crew)).values()) > 1
    assert crew.frontier


def test_a_fresh_input_does_not_wait_behind_deep_work():
    crew = crew_of(1, 100, effort=2)
    sent(crew)
    crew.frontier.add(item("fresh"))
    assert [work.task.digest for _, work in sent(crew)] == ["fresh"]


def test_of_parked_workers_only_the_first_works_and_only_on_fresh_inputs():
    crew = crew_of(2, 5, effort=1)
    crew.keep_active(0)
    crew.frontier.add(item("fresh"))
    assert [(rank, work.task.digest) for rank, work in sent(crew)] == [(1, "fresh")]
    crew.keep_active(2)
    assert {rank for rank, _ in sent(crew)} == {1, 2}


@pytest.mark.parametrize(
    "finds",
    [
        [find()] * (MAX_FINDS + 1),
        [find(), find(size=MAX_INPUT_BYTES + 1)],
        [find(size=MAX_INPUT_BYTES)] * 300,
        [find(), find(features=[FEATURE_LIMIT])],
        [find(features=[-1])],
    ],
    ids=["count", "size", "total", "feature", "negative"],
)
def test_a_result_out_of_bounds_is_refused_whole_and_its_task_goes_to_another(finds):
    crew = crew_of(2, 1)
    [(rank, work)] = sent(crew)
    assert crew.receive(rank, Result(1, work.token, 0, Findings(finds)), 0) is None
    (_, revoke), (other, again) = sent(crew)
    assert (revoke, other != rank, again.task, again.retry) == (Revoke(2), True, work.task, True)


def test_a_result_counts_once_and_only_from_its_owner():
    crew = crew_of(2, 1)
    [(rank, work)] = sent(crew)
    result = Result(1, work.token, 0, Findings())
    assert [bool(crew.receive(sender, result, 0)) for sender in (3 - rank, rank, rank)] == [
        False,
        True,
        False,
    ]


def test_shutdown_waits_for_overtaken_results_but_not_for_ever():
    crew = crew_of(1, 1)
    [(rank, work)] = sent(crew)
    crew.stop(0)
    crew.receive(rank, Ack(1, 1, Tally(1, {})), 0)
    assert (crew.has_stopped(0), crew.has_stopped(60)) == (False, True)
    assert crew.receive(rank, Result(1, work.token, 0, Findings()), 0)
    assert crew.has_stopped(0)


@pytest.mark.parametrize(("on_one_host", "later"), [(False, [[2]]), (True, [])])
def test_workers_on_one_host_get_only_the_branch_keys_from_before_their_start(on_one_host, later):
    crew, deltas = crew_of(1, 0), []
    crew.on_one_host = on_one_host
    for key, learn in ((1, crew.branches.add), (2, crew.pass_on_branches)):
        learn([key])
        crew.frontier.add(item(str(key)))
        deltas += (work.branches.keys for _, work in sent(crew) if work.branches)
    assert deltas == [[1], *later]
