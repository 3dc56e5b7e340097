"""What becomes of an attempt. A stand-in plays the campaign; tests/workflow runs real ones."""

from pathlib import Path

import pytest

from symfleet.build.catalog import Catalog
from symfleet.build.log import Log
from symfleet.campaign.summary import AflInstance, Summary
from symfleet.errors import SymfleetError
from symfleet.study import conduct, interference
from symfleet.study.attempts import Attempts, read_record
from symfleet.study.code import arm_digest
from symfleet.study.declaration import Setting
from symfleet.study.design import Design, Subject


@pytest.fixture
def design(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(conduct, "versions", lambda build: {})
    build = Catalog([Path(__file__).parents[2] / "targets"], {}).build("png")
    return Design(Subject(build), Setting(), "afl", 2, 10, 1, "", arm_digest("afl"))


@pytest.fixture
def play(design, monkeypatch):
    """Conducts the campaign. Each act gives the CPU seconds that an attempt gets of its 20 busy ones."""

    def run(*acts, threads=2):
        waiting = list(acts)

        def run_campaign(settings, out, listener):
            out.mkdir(exist_ok=True)
            act = waiting.pop(0)
            for seconds, own in ((0, 0), (10, act.get("cpu_seconds", 20))):
                monkeypatch.setattr(interference, "_busy_seconds", lambda cpus, now=seconds: 500 + 2 * now)
                listener(Summary(arm="afl", np=2, cpus=[0, 1], seconds=seconds, cpu_seconds=own))
            return Summary(arm="afl", np=2, **({"stop_reason": "time"} | act))

        monkeypatch.setattr(conduct, "run_campaign", run_campaign)
        return conduct.conduct(design, threads, 0.15, Log(Path("log")))

    return run


def test_a_starved_attempt_is_kept_and_tried_again(design, play):
    assert play({"cpu_seconds": 12}, {"cpu_seconds": 19}) == "ok"
    attempts = Attempts(design.folder)
    assert "other processes took 40%" in read_record(attempts.failed[0]).failure
    assert read_record(attempts.finished).interference == 0.05


def test_a_campaign_that_lost_an_instance_fails_and_the_next_run_tries_again(play):
    maimed = {"afl": [AflInstance(name="fuzzer02", state="died: out of memory")]}
    assert play(maimed, maimed) == "failed"
    assert play({}) == "ok"


def test_an_interrupted_attempt_is_no_failure_and_starts_again_from_zero(design, play):
    with pytest.raises(SymfleetError, match="interrupted"):
        play({"stop_reason": "interrupted"})
    attempts = Attempts(design.folder)
    (attempts.running / "left-over").touch()
    assert play({}) == "ok"
    assert not attempts.failed
    assert not (attempts.finished / "left-over").exists()


def test_a_campaign_is_never_run_on_fewer_cores(play):
    with pytest.raises(SymfleetError, match="needs 2 cores and was given 1"):
        play({}, threads=1)


def test_an_edit_to_the_source_during_a_campaign_keeps_it_from_counting(design, play, monkeypatch):
    digests = iter([design.code, "edited"])
    monkeypatch.setattr(conduct, "arm_digest", lambda arm: next(digests))
    with pytest.raises(SymfleetError, match="source has changed"):
        play({})
    assert not Attempts(design.folder).is_finished
