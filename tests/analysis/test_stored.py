import pandas as pd
import pytest

from symfleet.analysis.stored import read_stored
from symfleet.errors import SymfleetError


@pytest.fixture
def folder(store, trial):
    return store(
        [trial("afl", 1, 123, target="null"), trial("afl", 2, None, target="null", status="not_run")]
    )


def rewrite(file, change):
    file.write_bytes(change(file.read_bytes()))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"\n", b"\n\n") + b",,,\n",
        lambda text: text.replace(b",123,", b',"123.0",').replace(b",ok,", b", ok ,"),
    ],
)
def test_a_table_saved_again_reads_the_same(folder, change):
    before = read_stored(folder).trials
    rewrite(folder / "trials.csv", change)
    pd.testing.assert_frame_equal(read_stored(folder).trials.reset_index(drop=True), before)
    assert list(before["target"]) == ["null", "null"]


@pytest.mark.parametrize(
    ("name", "old", "new", "complaint"),
    [
        ("trials.csv", b",", b";", "no column 'study' among the comma-separated"),
        ("trials.csv", b",123,", b',"1,230",', "line 2 does not have a whole number under 'edges'"),
        ("trials.csv", b",123,", b",1.230,", "line 2 does not have a whole number under 'edges'"),
        ("trials.csv", b",123,", b",,", "line 2 has the status ok and no edges"),
        ("trials.csv", b"not_run", b"skipped", "line 3 has a status that is none of ok, failed, not_run"),
        ("trials.csv", b",2,not_run", b",1,not_run", "line 3 repeats a round"),
        ("curves.csv", b"null-", b"other-", "line 2 has no curve"),
        ("study.json", b'"format": 1', b'"format": 2', "has format 2"),
        ("study.json", b"}", b"", "study.json cannot be read"),
    ],
)
def test_a_damaged_table_is_refused_with_the_cause(folder, name, old, new, complaint):
    rewrite(folder / name, lambda text: text.replace(old, new))
    with pytest.raises(SymfleetError, match=complaint):
        read_stored(folder)
