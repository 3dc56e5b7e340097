import os
import time

import pytest

from symfleet.corpus import scan
from symfleet.corpus.lineage import Lineage
from symfleet.corpus.scan import QueueScanner
from symfleet.program import MAX_INPUT_BYTES


@pytest.fixture
def queue(tmp_path, monkeypatch):
    monkeypatch.setattr(scan, "INTERVAL", 0.0)
    monkeypatch.setattr(scan, "BUSY_SHARE", float("inf"))
    (tmp_path / "fuzzer01/queue").mkdir(parents=True)
    return tmp_path / "fuzzer01/queue"


def put(queue, name, data=b"data"):
    (queue / name).write_bytes(data)
    os.utime(queue / name, (0, time.time() - 60))


def scanner_of(queue, known=()):
    return QueueScanner(
        [queue.parent, queue.parent.with_name("unborn")], known, Lineage("symcc01"), originals_only=True
    )


def ids(entries):
    return [int(entry.name[3:9]) for entry in entries]


def test_new_edges_then_the_newest_are_taken_and_the_rest_wait(queue):
    for number in range(6):
        put(queue, f"id:{number:06d},op:havoc" + (",+cov" if number in (1, 2) else ""))
    scanner = scanner_of(queue)
    assert ids(scanner.scan(3)) == [5, 1, 2]
    assert ids(scanner.scan(9)) == [0, 3, 4]
    assert scanner.scan(9) == []


def test_only_plain_files_of_a_usable_size_are_read(queue, tmp_path):
    (tmp_path / "outside").write_text("not an input")
    (queue / "id:000000,link").symlink_to(tmp_path / "outside")
    os.mkfifo(queue / "id:000001,pipe")
    (queue / "id:000002,folder").mkdir()
    put(queue, "id:000003,large", bytes(MAX_INPUT_BYTES + 1))
    put(queue, "id:000004,sync:symcc01,src:000001")
    put(queue, "README.txt")
    put(queue, "id:000005,fine")
    assert ids(scanner_of(queue).scan(9)) == [5]


def test_an_entry_that_is_being_written_is_read_once_it_is_whole(queue, monkeypatch):
    monkeypatch.setattr(scan, "_SETTLE_SECONDS", 30.0)
    scanner = scanner_of(queue)
    (queue / "id:000000").write_bytes(b"ha")
    assert scanner.scan(9) == []
    put(queue, "id:000000", b"half and half")
    assert [entry.data for entry in scanner.scan(9)] == [b"half and half"]


def test_an_entry_that_a_resume_renamed_is_not_read_again(queue):
    put(queue, "id:000000,time:0,execs:0,orig:id:000007,time:5")
    put(queue, "id:000001,time:0,execs:0,orig:id:000006,time:4")
    assert ids(scanner_of(queue, [("fuzzer01", "id:000007,time:5")]).scan(9)) == [6]
