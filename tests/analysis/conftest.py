import msgspec
import pytest

from symfleet.analysis.cells import cells
from symfleet.analysis.declared import Claim
from symfleet.analysis.manifest import BuildNotes, Manifest
from symfleet.analysis.outputs import outputs
from symfleet.analysis.results import Results
from symfleet.analysis.stored import read_stored, write_stored
from symfleet.analysis.table import Table
from symfleet.study.declaration import Study


def _trial(arm, round_, edges, **changes):
    """A campaign of 10 s that has 50 edges from its seeds, and all of its edges from `at` seconds on."""
    row = {"study": "s", "target": "t", "arm": arm, "setting": "default", "np": 2, "round": round_}
    row |= {"status": "ok", "seconds": 10, "build": "default", "at": 5, "found": {}} | changes
    row["campaign"] = "-".join(str(row[key]) for key in ("target", "arm", "setting", "np", "round"))
    if row["status"] != "ok":
        return row
    measured = {"cpu_seconds": 20, "total_edges": 1000, "seed_edges": 50, "edges": edges, "hardware": "a"}
    measured |= {"elapsed_seconds": 10, "parts": 1}
    return measured | {"auc": 50 * row["at"] + edges * (10 - row["at"])} | row


@pytest.fixture
def trial():
    return _trial


@pytest.fixture
def store(tmp_path):
    """Writes trials as a study's stored tables, and returns their folder."""

    def write(trials, baselines=({"arm": "afl"},), planted=(), likes=None, claims=None, **declared):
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
        settings = {row["setting"]: {"like": (likes or {}).get(row["setting"])} for row in trials}
        study = {"targets": ["t"], "arms": ["afl"], "settings": settings, "baselines": baselines} | declared
        manifest = Manifest(
            name="test",
            studies={"s": msgspec.convert(study, Study).notes()},
            claims=msgspec.convert(claims or {}, dict[str, Claim]),
            builds=[BuildNotes("t", "default", "", {}, planted)],
        )
        counters = [{"campaign": row["campaign"]} | row.get("counters", {}) for row in ok]
        tables = {"trials": trials, "curves": curves, "faults": faults, "counters": counters}
        write_stored(tmp_path, manifest, tables)
        return tmp_path

    return write


@pytest.fixture
def results(store):
    def analyse(trials, **declared):
        stored = read_stored(store(trials, **declared))
        return Results("s", stored, cells(stored))

    return analyse


@pytest.fixture
def tables(results):
    """tables(analysis, trials) gives the rows of each table that the analysis makes, by name."""

    def produce(analysis, trials, **declared):
        made = outputs(results(trials, analyses=[analysis], **declared))
        return {output.name: output.rows for output in made if isinstance(output, Table)}

    return produce
