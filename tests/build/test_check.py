from dataclasses import replace

import pytest

from symfleet.build.check import check
from symfleet.build.target import load_target
from symfleet.build.variants import VARIANTS
from symfleet.errors import SymfleetError


@pytest.fixture
def target(study):
    return load_target(study.folder / "targets/count", {"faults": "planted"})


@pytest.fixture
def binaries(study):
    return {variant: study.folder / f"results/builds/faults=planted/count.{variant}" for variant in VARIANTS}


@pytest.fixture
def folder_with(tmp_path):
    def folder_with(name, data):
        (folder := tmp_path / "inputs").mkdir()
        (folder / name).write_text(data)
        return folder

    return folder_with


def test_variants_that_disagree(target, binaries, folder_with, log):
    with pytest.raises(
        SymfleetError, match=r"disagree on .*odd: symcc exits with 0 after .* afl exits with 3"
    ):
        check(replace(target, seeds=folder_with("odd", "v")), binaries, log)


def test_seeds_that_all_crash(target, binaries, folder_with, log):
    with pytest.raises(SymfleetError, match="no seed on which count ends normally"):
        check(replace(target, seeds=folder_with("bad", "x")), binaries, log)


@pytest.mark.parametrize(
    ("variant", "impostor", "message"),
    [
        ("afl", "coverage", "has no AFL\\+\\+ instrumentation"),
        ("cmplog", "afl", "not instrumented for CmpLog"),
        ("coverage", "afl", "wrote no coverage profile"),
        ("symcc", "coverage", "symfleet-cc"),
    ],
)
def test_a_variant_without_its_instrumentation(target, binaries, log, variant, impostor, message):
    with pytest.raises(SymfleetError, match=message):
        check(target, binaries | {variant: binaries[impostor]}, log)


def test_input_that_never_arrives(target, binaries, log):
    with pytest.raises(
        SymfleetError, match=r"no input byte reaches the engine.*(read nothing|but the program read)"
    ):
        check(replace(target, arguments=("@@",)), binaries, log)


def test_a_proof_of_another_fault(target, binaries, folder_with, log):
    with pytest.raises(SymfleetError, match="8 does not reach its fault"):
        check(replace(target, proofs=folder_with("8", "f")), binaries, log)
