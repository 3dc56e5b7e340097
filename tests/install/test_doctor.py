import os
import re
import subprocess
import sys

import pytest

from symfleet.doctor import machine, tools
from symfleet.doctor.problem import Problem


def doctor(folder, *prefix, **variables):
    command = [*prefix, sys.executable, "-m", "symfleet", "doctor"]
    ended = subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True)
    assert not ended.stderr
    verdicts = {name: verdict for verdict, name in re.findall(r"^(\w+) +(.+?)  ", ended.stdout, re.MULTILINE)}
    return ended, verdicts


def test_this_machine_passes_and_is_left_as_it_was(tmp_path, afl_folder):
    ended, verdicts = doctor(tmp_path, AFL_PATH=str(afl_folder))
    assert ended.returncode == 0, ended.stdout
    assert [verdicts[name] for name in ("LLVM", "engine", "AFL++", "MPI")] == ["ok"] * 4
    assert not list(tmp_path.iterdir())


def test_each_failure_comes_with_its_remedy(tmp_path):
    ended, verdicts = doctor(
        tmp_path, "prlimit", f"--as={8 << 30}", LLVM_CONFIG="absent", MPI4PY_LIBMPI="absent"
    )
    assert ended.returncode == 1
    assert [name for name in verdicts if verdicts[name] == "FAILED"] == ["address space", "MPI", "LLVM"]
    for remedy in ("ulimit -v unlimited", "export MPI4PY_LIBMPI", "sudo apt-get install clang-19"):
        assert f"mend: {remedy}" in ended.stdout


@pytest.mark.parametrize(
    ("check", "file", "good", "bad", "remedy"),
    [
        (machine.core_dumps, "proc/sys/kernel/core_pattern", "core", "|/bin/apport", "core_pattern=core"),
        (machine.address_space, "proc/sys/vm/overcommit_memory", "1", "2", "overcommit_memory=0"),
        (
            machine.clock_speed,
            "sys/devices/system/cpu/cpu3/cpufreq/scaling_governor",
            "performance",
            "ondemand",
            "tee",
        ),
    ],
)
def test_a_kernel_setting_is_judged(tmp_path, monkeypatch, check, file, good, bad, remedy):
    monkeypatch.setattr(machine, "SYSTEM", tmp_path)
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(f"{good}\n")
    check()
    (tmp_path / file).write_text(f"{bad}\n")
    with pytest.raises(Problem) as raised:
        check()
    assert remedy in raised.value.remedy


def test_an_old_afl_is_refused(tmp_path, monkeypatch):
    (tmp_path / "afl-fuzz").write_text("#!/bin/sh\necho afl-fuzz++4.04c\n")
    (tmp_path / "afl-fuzz").chmod(0o755)
    monkeypatch.setenv("AFL_PATH", str(tmp_path))
    with pytest.raises(Problem, match="is older than AFL"):
        tools.afl_fuzz()
