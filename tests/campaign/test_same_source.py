import subprocess

import pytest

from symfleet.campaign.same_source import check_same_source
from symfleet.compiler.llvm import llvm_tool
from symfleet.errors import SymfleetError

PROGRAM = {"main.c": "int main(void) {}"} | {
    f"part{n}.c": f"int part{n}(void) {{ return 0; }}" for n in range(5)
}


@pytest.fixture
def build(tmp_path):
    def run(name, files, *flags):
        (folder := tmp_path / name).mkdir()
        for file, text in files.items():
            (folder / file).write_text(text)
        subprocess.run([llvm_tool("clang"), *flags, *files], cwd=folder, check=True)
        return folder / "a.out"

    return run


@pytest.mark.parametrize("flags", [("-g",), ("-O2",), ("-gdwarf-4",), ("-s",), ("-g", "-fsanitize=address")])
def test_one_source_agrees_with_itself_however_it_is_built(build, caplog, flags):
    check_same_source(build("one", PROGRAM, "-g"), build("other", PROGRAM, *flags))
    assert not caplog.records


def test_an_edit_between_two_builds_is_refused_or_in_a_larger_program_reported(build, caplog):
    edited = {"main.c": "int main(void) { return 1; }"}
    with pytest.raises(SymfleetError, match=r"different sources: see main\.c\. Build both"):
        check_same_source(build("lone", {"main.c": PROGRAM["main.c"]}, "-g"), build("new", edited, "-g"))
    check_same_source(build("whole", PROGRAM, "-g"), build("edited", PROGRAM | edited, "-g"))
    assert "see main.c. Most files agree" in caplog.text


def test_files_whose_checksums_only_one_build_has_are_matched_by_name(build, caplog):
    def without_checksum(name):
        return f'{PROGRAM[name]}\n#line 1 "generated.h"\nint more(void) {{ return 0; }}'

    files = {name: PROGRAM[name] for name in ("main.c", "part0.c")}
    check_same_source(*(build(name, files | {name: without_checksum(name)}, "-g") for name in files))
    assert not caplog.records
