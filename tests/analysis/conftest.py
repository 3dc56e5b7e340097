import pytest

from symfleet.analysis.manifest import Baseline, BuildNotes, Manifest, StudyNotes
from symfleet.analysis.stored import write_stored


def _trial(arm, round_, edges, **changes):
    """A campaign of 10 s that has 50 edges from its seeds, and all of its edges from `at` seconds on."""
    row = {"study": "s", "target": "t", "arm": arm, "setting": "default", "np": 2, "round": round_}
    row |= {"status": "ok", "seconds": 10, "build": "default", "at": 5, "found": {}} | changes
    row["campaign"] = "-".join(str(row[key]) for key in ("target", "arm", "setting", "np", "round"))
    if row["status"] != "ok":
        return row
    measured = {"cpu_seconds": 20, "total_edges": 1000, "seed_edges": 50, "edges": edges, "hardware": "a"}
    return measured | {"auc": 50 * row["at"] + edges * (10 - row["at"])} | row


@pytest.fixture
def trial():
    return _trial


@pytest.fixture
def store(tmp_path):
    """Writes trials as a study's stored tables, and returns their folder."""

    def write(trials, baselines=({"arm": "afl"},), description="", planted=()):
        ok = [row for row in trials if row["status"] == "ok"]
        curves = [
            {"campaign": row["campaign"], "seconds": seconds, "edges": edges}
            for row in ok
            for seconds, edges in ((0, 50), (row["at"], row["edges"]))
        ]
        faults = [
            {"campaign": row["campaign"], "fault": fault, "seconds": seconds}
            for row in ok
            for fault, seconds in row["found"].items()
        ]
        if planted:
            trials = [row | {"planted_faults": len(planted), "faults": len(row["found"])} for row in trials]
        manifest = Manifest(
            name="test",
            studies={"s": StudyNotes(description, tuple(Baseline(**values) for values in baselines))},
            builds=[BuildNotes("t", "default", "", {}, planted)],
        )
        write_stored(tmp_path, manifest, {"trials": trials, "curves": curves, "faults": faults})
        return tmp_path

    return write
