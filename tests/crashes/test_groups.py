import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from symfleet.campaign.finds import Find
from symfleet.compiler.llvm import llvm_tool
from symfleet.crashes.groups import group_crashes
from symfleet.errors import SymfleetError
from symfleet.program import Program

SOURCE = Path(__file__).with_name("faults.c")


@pytest.fixture
def folder(tmp_path):
    (made := tmp_path / os.fsdecode(b"Zo\xc3\xab's $(crashes) \xff")).mkdir()
    return made


def build(folder, compiler, *flags):
    subprocess.run([compiler, *flags, SOURCE, "-o", folder / "faults"], check=True)
    return folder / "faults"


def grouped(folder, program, contents, depth=3):
    crashes = []
    for number, content in enumerate(contents.split()):
        crashes.append(Find(folder / f"id:{number}", number, "crashes", "fuzzer01"))
        crashes[-1].path.write_text(content)
    groups = group_crashes(crashes, program, depth)
    return {" ".join(Path(file).read_text() for file in group.inputs): group for group in groups}


@pytest.mark.parametrize(("compiler", "arguments"), [("afl-clang-fast", ("@@",)), ("symfleet-cc", ())])
def test_one_fault_is_one_group_and_its_command_reproduces_it(folder, afl_folder, compiler, arguments):
    home = afl_folder if compiler.startswith("afl") else Path(sys.executable).parent
    program = Program(build(folder, home / compiler, "-g", "-O0"), arguments, {"NOTE": "it's"}, folder)
    groups = grouped(folder, program, "x A-long B a A-long N R r R+ K")

    assert {inputs: group.kind for inputs, group in groups.items()} == {
        "a A-long": "ABRT",
        "B": "ABRT",
        "N": "SEGV",
        "R r R+": "stack-overflow",
        "K": "Killed",
        "x": "no crash",
    }
    assert list(groups)[-1] == "x"
    assert groups["a A-long"].first_seconds == 1
    lines = SOURCE.read_text().splitlines()
    assert [frame.function for frame in groups["B"].stack] == ["give_up", "fault", "dispatch"]
    assert "'B'" in lines[groups["B"].stack[1].line - 1]
    assert [frame.function for frame in groups["R r R+"].stack] == ["even", "odd"]
    for inputs, number in (("B", signal.SIGABRT), ("N", signal.SIGSEGV)):
        shell = subprocess.run(["sh", "-c", f"{groups[inputs].command}; exit $?"], cwd="/")
        assert shell.returncode == 128 + number


def test_more_frames_tell_callers_apart(folder):
    program = Program(build(folder, llvm_tool("clang"), "-g", "-O0"))
    assert list(grouped(folder, program, "A a", depth=5)) == ["A", "a"]


def test_a_sanitizers_own_report_is_read(folder):
    program = Program(build(folder, llvm_tool("clang"), "-g", "-O0", "-fsanitize=address"))
    groups = grouped(folder, program, "H h x")
    assert groups["H h"].kind == "heap-buffer-overflow"
    assert [frame.function for frame in groups["H h"].stack] == ["fault", "dispatch", "enter"]


def test_a_stripped_program_is_grouped_by_offsets(folder):
    groups = grouped(folder, Program(build(folder, llvm_tool("clang"), "-O0", "-s")), "A a B")
    assert list(groups) == ["A a", "B"]
    assert groups["B"].stack[0].function.startswith("faults+0x")


def test_a_program_that_is_gone_is_named(folder):
    with pytest.raises(SymfleetError, match="no executable file"):
        grouped(folder, Program(folder / "gone"), "A")
