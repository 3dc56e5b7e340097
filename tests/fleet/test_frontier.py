from symfleet.concolic.settings import MAX_EFFORT
from symfleet.corpus.records import Novelty
from symfleet.fleet.frontier import DRY_VISITS, MAX_STRIKES, Frontier
from symfleet.fleet.protocol import SURVEY, Input, Task


def drain(frontier):
    done = []
    while task := frontier.peek():
        frontier.pop()
        frontier.finish(task)
        done.append(task)
        if 0 <= task.effort < MAX_EFFORT:
            frontier.add(Input(task.digest, Novelty.EDGES, task.effort + 1))
    return done


def test_lowest_effort_first_then_new_edges_then_the_newest():
    frontier = Frontier(lambda _: True, revisits=False)
    for name, novelty in zip(
        "abcd", (Novelty.EDGES, Novelty.EDGES, Novelty.COUNTS, Novelty.NOTHING), strict=True
    ):
        frontier.add(Input(name, novelty))
    frontier.survey("e")
    deeper = [Task(name, effort) for effort in range(1, MAX_EFFORT + 1) for name in "bacd"]
    assert drain(frontier) == [Task("e", SURVEY), *(Task(name, 0) for name in "bacd"), *deeper]


def test_revisits_end_when_dry_and_begin_again_with_a_find():
    frontier = Frontier(lambda _: True, revisits=True)
    frontier.add(Input("a", Novelty.EDGES))
    assert [task.visit for task in drain(frontier) if task.visit] == list(range(1, DRY_VISITS + 1))
    frontier.add(Input("b", Novelty.COUNTS))
    assert Task("a", MAX_EFFORT, DRY_VISITS + 1) in drain(frontier)


def test_an_input_that_another_master_leased_is_left_to_it():
    frontier = Frontier(lambda task: task.startswith("mine"), revisits=False)
    for name in ("mine", "theirs"):
        frontier.add(Input(name, Novelty.EDGES))
    assert {task.digest for task in drain(frontier)} == {"mine"}


def test_only_a_task_that_keeps_hanging_workers_is_given_up():
    frontier = Frontier(lambda _: True, revisits=False)
    task = Task("a", SURVEY)
    assert all(frontier.roll_back(task, to_blame=False) for _ in range(2 * MAX_STRIKES))
    assert [frontier.roll_back(task, to_blame=True) for _ in range(MAX_STRIKES)][-2:] == [True, False]
