"""A study folder with an awkward name, in which the real rules build one small target of each kind."""

import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from symfleet.build.log import Log

ROOT = Path(__file__).parents[2]
DOCUMENTED_FILE = re.compile(r"^`(targets/\S+)`\n\n```\w+\n(.*?)^```", re.MULTILINE | re.DOTALL)
CHECKS = [
    *(f"results/bin/checks/{name}.json" for name in ("pairs", "show", "echo", "lone")),
    "results/builds/faults=planted/checks/count.json",
]


@dataclass
class Study:
    folder: Path
    afl: Path

    def snakemake(self, *arguments):
        command = [
            sys.executable,
            "-m",
            "snakemake",
            *arguments,
            "--scheduler=greedy",
            "--cores",
            "2",
            "--config",
            f"afl={self.afl}",
        ]
        return subprocess.run(
            command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )

    def binary(self, name):
        return self.folder / "results/bin" / name


@pytest.fixture(scope="session")
def study(tmp_path_factory, afl_folder):
    folder = tmp_path_factory.mktemp("builds") / "Zoë's study"
    shutil.copytree(Path(__file__).with_name("study"), folder)
    for name, text in DOCUMENTED_FILE.findall((ROOT / "docs/adding-a-target.md").read_text()):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    (folder / "targets/count/tree/count.o").write_text("left by an earlier build")
    rules = [str(ROOT / "workflow/rules" / name) for name in ("toolchain.smk", "targets.smk")]
    (folder / "Snakefile").write_text("".join(f"include: {file!r}\n" for file in rules))
    made = Study(folder, afl_folder)
    run = made.snakemake(*CHECKS)
    assert run.returncode == 0, run.stdout
    return made


@pytest.fixture
def log(tmp_path):
    return Log(tmp_path / "step.log")


@pytest.fixture(scope="session")
def shipped():
    return ROOT / "targets"
