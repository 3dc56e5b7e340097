"""symfleet-cc under the build systems and the flags that projects use."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

from symfleet.compiler.llvm import llvm_tool
from symfleet.concolic.tracer import Tracer, probe
from symfleet.errors import SymfleetError
from symfleet.program import Program

BIN = Path(sys.executable).parent
CC = str(BIN / "symfleet-cc")
FILES = {
    "check.c": '#include <stdio.h>\nvoid check(unsigned x) { if (x == 0x5eedc0de) puts("yes"); }\n',
    "main.c": "#include <stdio.h>\nvoid check(unsigned);\n"
    "int main(void) { check(getchar() * 0x7654321u); }\n",
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.13)\nproject(p C)\n"
    "add_library(check SHARED check.c)\n"
    "add_executable(main main.c)\ntarget_link_libraries(main check)\n",
    "meson.build": "project('p', 'c')\n"
    "executable('main', 'main.c', link_with: shared_library('check', 'check.c'))\n",
}
BUILDS = {
    "cmake": ["cmake -G Ninja -B out", "ninja -C out"],
    "meson": ["meson setup out", "ninja -C out"],
    "lto": ["$CC -O2 -flto main.c check.c -o out/main"],
    "static": ["$CC -static main.c check.c -o out/main"],
    "no-pie": ["$CC -g -O3 -fno-pie -no-pie -Werror -x c main.c check.c -o out/main"],
    "by steps": [
        "$CC -Werror -E main.c -o main.i",
        "$CC -Werror -c main.i check.c",
        "$CC main.o check.o -o out/main",
    ],
}


def project(folder):
    (folder / "out").mkdir(parents=True)
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize("build", BUILDS)
def test_input_reaches_a_branch_in_another_file(tmp_path, build):
    environment = os.environ | {"CC": CC, "PATH": f"{BIN}:{os.environ['PATH']}"}
    subprocess.run(" && ".join(BUILDS[build]), shell=True, cwd=project(tmp_path), env=environment, check=True)
    found = probe(Program(tmp_path / "out/main"), b"x", tmp_path)
    assert (found.silence, found.input_bytes) == (None, 1)


def test_sites_do_not_depend_on_the_folder(tmp_path):
    def sites(folder):
        subprocess.run([CC, "-O2", *sorted(project(folder).glob("*.c")), "-o", folder / "main"], check=True)
        with contextlib.closing(Tracer(Program(folder / "main"), tmp_path)) as tracer:
            tracer.run(b"x", 10)
            return tracer.trace.hits.nonzero()[0].tolist()

    assert sites(tmp_path / "one") == sites(tmp_path / "another folder") != []


def test_a_plain_binary_is_refused(tmp_path):
    subprocess.run([llvm_tool("clang"), "main.c", "check.c"], cwd=project(tmp_path), check=True)
    with pytest.raises(SymfleetError, match="not built by symfleet-cc"):
        probe(Program(tmp_path / "a.out"), b"x", tmp_path)
