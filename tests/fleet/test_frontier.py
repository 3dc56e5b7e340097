from symfleet.concolic.orders import Order
from symfleet.concolic.settings import MAX_EFFORT
from symfleet.fleet.frontier import DRY_VISITS, MAX_STRIKES, Frontier, work_id
from symfleet.fleet.protocol import SURVEY, Item, Task


def item(task, place=0, progress=False):
    return Item(task, (0, 0, place), progress)


def drain(frontier):
    done = []
    while task := frontier.peek():
        frontier.pop()
        frontier.finish(task)
        done.append(task)
    return done


def test_lowest_effort_first_then_by_priority():
    frontier = Frontier(None, revisits=False)
    for task, place in ((Task("a", 1), 0), (Task("b", 0), 2), (Task("c", 0), 1)):
        frontier.add(item(task, place))
    frontier.survey("d")
    assert drain(frontier) == [Task("d", SURVEY), Task("c", 0), Task("b", 0), Task("a", 1)]


def test_revisits_end_when_dry_and_begin_again_with_a_find():
    frontier = Frontier(None, revisits=True)
    frontier.add(item(Task("a", MAX_EFFORT)))
    assert [task.visit for task in drain(frontier)] == list(range(DRY_VISITS + 1))
    frontier.add(item(Task("b", 0)))
    assert drain(frontier) == [Task("b", 0)]
    frontier.add(item(Task("c", 0), progress=True))
    assert Task("a", MAX_EFFORT, DRY_VISITS + 1) in drain(frontier)


def test_a_task_that_another_master_leased_is_left_to_it():
    mine, theirs = Task("a", 0, 0, Order(focus=(0, 4))), Task("a", 0, 0, Order(focus=(4, 8)))
    frontier = Frontier(work_id(mine).__eq__, revisits=False)
    for task in (theirs, mine):
        frontier.add(item(task))
    assert drain(frontier) == [mine]


def test_only_a_task_that_keeps_hanging_workers_is_given_up():
    frontier = Frontier(None, revisits=False)
    task = Task("a", SURVEY)
    assert all(frontier.roll_back(task, to_blame=False) for _ in range(2 * MAX_STRIKES))
    assert frontier.is_retry(task)
    assert [frontier.roll_back(task, to_blame=True) for _ in range(MAX_STRIKES)][-2:] == [True, False]
