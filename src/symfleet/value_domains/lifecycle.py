"""Takes one domain through its whole life, on a compiled program and with real solver queries."""

import csv
import hashlib
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from symfleet.build.log import Log
from symfleet.concolic.engine import Engine
from symfleet.concolic.settings import EngineSettings
from symfleet.concolic.warm import warm_engine
from symfleet.errors import SymfleetError
from symfleet.program import Program
from symfleet.value_domains.admission import Thresholds
from symfleet.value_domains.artifact import verify
from symfleet.value_domains.client import DomainClient
from symfleet.value_domains.coordinator import Coordinator
from symfleet.value_domains.feedback import Feedback
from symfleet.value_domains.folder import DomainFolder
from symfleet.value_domains.records import Record

WATCHED = (1, 2)
# The thresholds are the defaults. The fast rungs are off, since they would solve so small a program.
SETTINGS = EngineSettings(
    value_profile=True,
    value_profile_window=32,
    fast_solve=False,
    multi_solve=0,
    solver_component="exact",
    solver_timeout=10,
)
MAX_RUNS = 200
_TALLIES = ("runs", "solver_queries", "solver_unsat", "validated", "solver_time_us", "solved_by_full_formula")


class _Experiment:
    def __init__(self, engine: Engine, client: DomainClient, coordinator: Coordinator) -> None:
        self._engine, self._client, self._coordinator = engine, client, coordinator
        self.telemetry: list[dict[str, Any]] = []
        self.stages: list[dict[str, Any]] = []

    def conduct(self) -> None:
        self._stage("profiled", lambda _: self._state() == "admitted")
        self._stage("admitted")
        failing = self._stage("failing", lambda _: self._state() == "suppressed")
        self._stage("suppressed")
        resting = self._stage("not queried", lambda _: self._state() == "admitted")
        self._stage("readmitted")
        self._stage("queried again", lambda tally: tally["solver_queries"] > 0)
        if resting["solver_queries"] or any(
            t["solved_by_full_formula"] < t["runs"] for t in (failing, resting)
        ):
            raise SymfleetError(f"a suppressed domain was queried, or a solution was lost: {self.stages}")

    def _state(self) -> str:
        for state, domains in self._coordinator.decisions._asdict().items():
            if any(domain.values == WATCHED for domain in domains):
                return state
        return "unknown"

    def _stage(self, name: str, is_over: Callable[[Counter[str]], bool] = lambda _: True) -> Counter[str]:
        tally: Counter[str] = Counter()
        while not is_over(tally):
            if len(self.telemetry) == MAX_RUNS:
                raise SymfleetError(f"the stage `{name}` had not ended after {MAX_RUNS} runs: {dict(tally)}")
            tally.update(self._run(name))
        self.stages.append(
            {
                "stage": name,
                **{column: tally[column] for column in _TALLIES},
                "generation": self._coordinator.generation,
                "runtime_domain_count": len(self._coordinator.decisions.admitted),
            }
        )
        return tally

    def _run(self, stage: str) -> Counter[str]:
        # The operands move along, or the rung would know the answer from the last time without asking.
        number = len(self.telemetry)
        data = b" " * number + bytes([0, WATCHED[number % 2]])
        self._client.refresh()
        exploration = self._engine.explore(data, effort=1)
        candidates, sent = list(exploration.candidates), self._client.record(self._engine, 0)
        self._coordinator.observe(sent)
        self._coordinator.review()
        record = msgspec.msgpack.decode(sent, type=Record[Feedback])
        self.telemetry.append(
            {
                "stage": stage,
                "input": data.hex(),
                "sightings": record.rows.tolist(),
                "feedback": record.feedback,
                "counters": exploration.counters,
                "candidates": [(each.rung, each.position, each.data.hex()) for each in candidates],
            }
        )
        # The watched comparison is the program's last.
        last = self._engine.path["event_count"] - 1
        solved = any(each.rung == "smt" and each.position == last for each in candidates)
        tally = Counter(runs=1, solved_by_full_formula=int(solved))
        for row in record.feedback:
            if row.domain.values == WATCHED:
                tally.update({name: getattr(row, name) for name in _TALLIES if hasattr(row, name)})
        return tally


def show_lifecycle(source: Path, out: Path, log: Log) -> None:
    """Fills `out` with the program, its generations, the telemetry, a table of stages and their checksums."""
    out.mkdir(parents=True, exist_ok=True)
    binary, compiler = out.absolute() / "program", Path(sys.executable).with_name("symfleet-cc")
    Log(out / "compiler.txt").run([compiler, "--version"], out)
    log.run([compiler, "-O0", source.absolute(), "-o", binary], out)
    warm_engine()
    folder, counters = DomainFolder(out / "value-profile", binary), Counter[str]()
    client = DomainClient(folder, SETTINGS, counters, every_run=True)
    with (
        tempfile.TemporaryDirectory() as scratch,
        Engine(Program(binary), SETTINGS, Path(scratch), seed=0, rungs=[client.rung]) as engine,
    ):
        experiment = _Experiment(engine, client, Coordinator(folder, Thresholds.of(SETTINGS), counters))
        experiment.conduct()
    for artifact in folder.artifacts().values():
        verify(artifact)
    (out / "telemetry.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(experiment.telemetry))
    with (out / "stages.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, experiment.stages[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(experiment.stages)
    files = sorted(file for file in out.rglob("[!.]*") if file.is_file())
    sums = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.relative_to(out)}\n" for file in files]
    (out / "SHA256SUMS").write_text("".join(sums))
