import itertools
from pathlib import Path

import pytest

from symfleet.value_domains import folder
from symfleet.value_domains.artifact import verify
from symfleet.value_domains.folder import DomainFolder

# After no record, and after each of the three.
HISTORY = [{}, {1: (1,)}, {1: (1,), 2: (2,)}, {2: (2,)}]


class Crash(Exception):
    pass


def three_generations(master):
    master.see({1: [1]})
    master.see({2: [2]})
    master.see({}, master.tried(1, (1,)))


def check_published(master, expected):
    artifacts = [verify(file) for file in master.folder.artifacts().values()]
    current = master.folder.read_current()
    assert (current.generation, current.domains) == (artifacts[-1].generation, artifacts[-1].admitted)
    assert master.published() == expected


@pytest.mark.parametrize("renames", range(9))
def test_a_crash_before_any_write_leaves_what_the_saved_records_prove(master, monkeypatch, renames):
    """A generation is three renames: the checkpoint, the artifact and `current`."""
    count, replace = itertools.count(), Path.replace

    def replace_or_crash(draft, path):
        if next(count) == renames:
            raise Crash
        return replace(draft, path)

    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(Path, "replace", replace_or_crash)
        three_generations(master)
    before = {file: file.read_bytes() for file in master.folder.artifacts().values()}
    if current := master.folder.read_current():
        assert verify(master.folder.artifacts()[current.generation]).admitted == current.domains
    master.restart()
    check_published(master, HISTORY[(renames + 2) // 3])
    assert all(file.read_bytes() == content for file, content in before.items())


def test_a_trimmed_checkpoint_withdraws_what_its_lost_records_proved(master, monkeypatch):
    master.see({1: [1]})
    monkeypatch.setattr(folder, "MAX_CHECKPOINT_BYTES", len(master.folder.saved_records()[0]))
    master.see({2: [2]})
    master.restart()
    check_published(master, {2: (2,)})


@pytest.mark.parametrize("damage", [None, lambda data: data[:-9], lambda data: b"\xff" + data])
def test_without_a_checkpoint_an_empty_generation_is_published(master, damage):
    three_generations(master)
    data = master.folder.checkpoint.read_bytes()
    master.folder.checkpoint.unlink()
    if damage:
        master.folder.checkpoint.write_bytes(damage(data))
    master.restart()
    check_published(master, {})
    assert verify(master.latest()).generation == 4


@pytest.mark.parametrize(
    ("thresholds", "expected"),
    [({}, HISTORY[3]), ({"min_queries": 9}, HISTORY[2]), ({"min_observations": 9}, {}), ({"window": 1}, {})],
)
def test_the_thresholds_of_the_new_run_decide(master, thresholds, expected):
    three_generations(master)
    master.folder.current.unlink()
    master.restart(**thresholds)
    check_published(master, expected)


def test_another_executable_inherits_nothing(master, tmp_path):
    three_generations(master)
    (tmp_path / "rebuilt").write_bytes(b"rebuilt")
    master.folder = DomainFolder(master.folder.path, tmp_path / "rebuilt")
    assert master.folder.read_current() is None
    master.restart()
    check_published(master, {})


def test_only_the_latest_generations_are_kept(master, monkeypatch):
    monkeypatch.setattr(folder, "KEPT_GENERATIONS", 2)
    three_generations(master)
    assert list(master.folder.artifacts()) == [2, 3]
