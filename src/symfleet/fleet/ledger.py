"""Admission: the one authority on what is new, and so on what is kept.

Every change is a record that goes to the journal and is then applied, so a resume is a replay.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from symfleet.concolic.settings import MAX_EFFORT
from symfleet.corpus.names import Kind
from symfleet.corpus.records import SEED_SOURCE, Explored, Imported, Kept, Novelty, Record, Surveyed
from symfleet.coverage.features import edges_of
from symfleet.coverage.keyset import KeySet
from symfleet.fleet.limits import HANG_SECONDS
from symfleet.fleet.protocol import SURVEY, Find, Input, Report
from symfleet.program import Outcome

_KINDS: dict[Outcome, Kind] = {Outcome.OK: "queue", Outcome.CRASH: "crashes", Outcome.HANG: "hangs"}
_LEAST_RUN_LIMIT = 0.02
_CALIBRATION_INPUTS = 256


class Keeper(Protocol):
    """What the ledger asks of the disk."""

    def note(self, record: Imported | Surveyed | Explored) -> None: ...
    def keep(self, staged: str, record: Kept) -> None: ...
    def discard(self, staged: str) -> None: ...


class _Origin(NamedTuple):
    label: str
    """How the names of its offspring refer to it."""
    depth: int


class Ledger:
    def __init__(self, keeper: Keeper, coverage: KeySet, branches: KeySet) -> None:
        self.edges: set[int] = set()
        self.kept: Counter[Kind] = Counter()
        self.counters: Counter[str] = Counter()
        """What this epoch has done, without the replay."""
        self.unsurveyed: dict[str, Imported] = {}
        self.bad_seeds: dict[str, Outcome] = {}
        self.usable = 0
        self.deepest = 0
        self.run_limit = HANG_SECONDS
        self._keeper = keeper
        self._coverage = coverage
        self._branches = branches
        self._origins: dict[str, _Origin] = {}
        self._novelty: dict[str, Novelty] = {}
        self._run_seconds: list[float] = []

    def __contains__(self, digest: str) -> bool:
        return digest in self._origins

    def replay(self, records: Iterable[Record]) -> list[Input]:
        """Returns the inputs, each with the effort that it has not yet had."""
        inputs: dict[str, Input] = {}
        for record in records:
            if new := self._apply(record):
                inputs[new.digest] = new
            elif isinstance(record, Explored) and (old := inputs.get(record.digest)):
                inputs[old.digest] = Input(old.digest, old.novelty, max(old.effort, record.effort + 1))
        return [each for each in inputs.values() if each.effort == 0 or each.novelty is not Novelty.NOTHING]

    def take_import(self, record: Imported) -> None:
        self.counters["master.seeds" if record.source == SEED_SOURCE else "master.afl_inputs"] += 1
        self._keeper.note(record)
        self._apply(record)

    def take_report(self, report: Report, seconds: float) -> list[Input]:
        """Returns what is now worth exploring: the finds, and the task's input at the next effort.

        An AFL++ find that adds nothing to the coverage is explored at effort 0 alone.
        """
        task, findings = report.task, report.findings
        if task.effort == SURVEY:
            return self._take_survey(report) if findings.complete else []
        inputs = [new for find in findings.finds if (new := self._admit(find, task.digest, seconds))]
        if findings.complete and (findings.branches or not task.visit):
            record = Explored(task.digest, task.effort, findings.branches)
            self._keeper.note(record)
            self._apply(record)
        if task.effort < MAX_EFFORT and (novelty := self._novelty[task.digest]) is not Novelty.NOTHING:
            inputs.append(Input(task.digest, novelty, task.effort + 1))
        return inputs

    def _take_survey(self, report: Report) -> list[Input]:
        findings, before = report.findings, len(self.edges)
        from_afl = self.unsurveyed[report.task.digest].source != SEED_SOURCE
        record = Surveyed(report.task.digest, findings.outcome, findings.run_seconds, findings.features)
        self._keeper.note(record)
        new = self._apply(record)
        self.counters["edges.afl" if from_afl else "edges.seeds"] += len(self.edges) - before
        return [new] if new else []

    def _admit(self, find: Find, parent_digest: str, seconds: float) -> Input | None:
        if find.digest in self._origins or self._coverage.keys.issuperset(find.features):
            self.counters["funnel.duplicate_stale_map"] += 1
            self._keeper.discard(find.staged)
            return None
        kind, parent = _KINDS[find.outcome], self._origins[parent_digest]
        new_edges = len(edges_of(find.features) - self.edges)
        signal = f",sig:{find.signal:02d}" if kind == "crashes" else ""
        name = f"id:{self.kept[kind]:06d}{signal},{parent.label},time:{round(seconds * 1000)},op:{find.rung}"
        name += ",+cov" if new_edges else ""
        record = Kept(find.digest, kind, name, parent.depth + 1, find.features)
        self._keeper.keep(find.staged, record)
        self.counters["edges.engine"] += new_edges
        self.counters["funnel.accepted_from_afl"] += parent.label.startswith("from:")
        return self._apply(record)

    def _apply(self, record: Record) -> Input | None:
        match record:
            case Explored():
                self._branches.add(record.branches)
            case Imported(digest):
                self._origins[digest] = _Origin(_label(record), 0)
                self.unsurveyed[digest] = record
            case Surveyed():
                return self._apply_survey(record)
            case Kept(digest, kind):
                number = f"src:{self.kept[kind]:06d}"
                self.kept[kind] += 1
                self.deepest = max(self.deepest, record.depth)
                self._origins[digest] = _Origin(number, record.depth)
                novelty = self._cover(record.features)
                if kind == "queue" and digest:
                    return self._new_input(digest, novelty)
        return None

    def _apply_survey(self, record: Surveyed) -> Input | None:
        imported = self.unsurveyed.pop(record.digest, None)
        if imported is None:
            return None
        is_seed = imported.source == SEED_SOURCE
        if record.outcome is not Outcome.OK:
            if is_seed:
                self.bad_seeds[imported.name] = record.outcome
            return None
        self.usable += 1
        self._calibrate(record.run_seconds)
        novelty = self._cover(record.features)
        return self._new_input(record.digest, Novelty.EDGES if is_seed else novelty)

    def _new_input(self, digest: str, novelty: Novelty) -> Input:
        self._novelty[digest] = novelty
        return Input(digest, novelty)

    def _cover(self, features: list[int]) -> Novelty:
        new, before = self._coverage.add(features), len(self.edges)
        self.edges |= edges_of(new)
        return Novelty.EDGES if len(self.edges) > before else Novelty.COUNTS if new else Novelty.NOTHING

    def _calibrate(self, run_seconds: float) -> None:
        """As AFL++ does: five times the mean of the first inputs, and above the slowest of them."""
        times = self._run_seconds
        if len(times) < _CALIBRATION_INPUTS:
            times.append(run_seconds)
            limit = max(_LEAST_RUN_LIMIT, 5 * sum(times) / len(times), 1.5 * max(times))
            self.run_limit = min(limit, HANG_SECONDS)


def _label(record: Imported) -> str:
    if record.source == SEED_SOURCE:
        return f"seed:{record.name[:6]}"
    return f"from:{record.source}" + (f",src:{record.name[3:9]}" if record.name.startswith("id:") else "")
