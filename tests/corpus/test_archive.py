import pytest

from symfleet.corpus.archive import Archive
from symfleet.corpus.records import Explored, Kept
from symfleet.corpus.store import Store, digest_of
from symfleet.errors import SymfleetError

INPUTS = [b"first", b"second", b"third"]


def reopen(folder, epoch):
    store = Store(folder / "state", epoch)
    store.begin_epoch()
    return store, Archive(store, folder / "state/journal", folder / "peer")


def recover(folder):
    archive = reopen(folder, 2)[1]
    try:
        return archive.recover()
    finally:
        archive.close()


def queue(folder):
    return [path.read_bytes() for path in sorted((folder / "peer/queue").iterdir())]


@pytest.fixture
def records(tmp_path):
    store, archive = reopen(tmp_path, 1)
    written = []
    for number, data in enumerate(INPUTS):
        store.stage("find", data)
        written.append(Kept(digest_of(data), "queue", f"id:{number:06d},time:0", 1, [number]))
        archive.keep("find", written[-1])
        written.append(Explored(digest_of(data), 0, [7]))
        archive.note(written[-1])
    store.stage("never admitted", b"?")
    archive.close()
    return written


def test_a_journal_cut_at_any_byte_is_redone_into_a_gapless_queue(tmp_path, records):
    journal = tmp_path / "state/journal"
    whole = journal.read_bytes()
    for length in range(whole.index(b"\n") + 1, len(whole) + 1, 7):
        journal.write_bytes(whole[:length])
        for path in (tmp_path / "peer/queue").iterdir():
            path.unlink()
        complete = whole[:length].count(b"\n") - 1
        assert recover(tmp_path) == records[:complete]
        assert queue(tmp_path) == INPUTS[: (complete + 1) // 2]
        assert journal.read_bytes().endswith(b"\n")


def test_a_new_epoch_collects_and_fences_the_old_one(tmp_path, records):
    assert recover(tmp_path) == records
    assert [path.name for path in (tmp_path / "state/epochs").iterdir()] == ["2"]
    with pytest.raises(FileNotFoundError):
        Store(tmp_path / "state", 1).stage("late", b"!")


def test_a_destroyed_input_keeps_its_id_and_can_be_found_again(tmp_path, records):
    (tmp_path / "state/objects" / digest_of(b"second")).unlink()
    (tmp_path / "peer/queue/id:000001,time:0").unlink()
    assert [record.features for record in recover(tmp_path)] == [[0], [], [2]]
    assert queue(tmp_path) == [b"first", b"", b"third"]


@pytest.mark.parametrize(
    ("old", "new", "message"), [(b'"format":1', b'"format":9', "has format 9"), (b"kept", b"\xff", "damaged")]
)
def test_a_newer_or_damaged_journal_is_refused_untouched(tmp_path, records, old, new, message):
    journal = tmp_path / "state/journal"
    journal.write_bytes(text := journal.read_bytes().replace(old, new))
    with pytest.raises(SymfleetError, match=message):
        recover(tmp_path)
    assert journal.read_bytes() == text


def test_one_master_gets_a_lease_in_each_epoch(tmp_path):
    for epoch in (1, 2):
        Store(tmp_path, epoch).begin_epoch()
        assert [Store(tmp_path, epoch).lease("ab") for _ in range(3)] == [True, False, False]
