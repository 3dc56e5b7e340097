import shutil
from pathlib import Path

import pytest

from symfleet.build.adopt import Request, adopt
from symfleet.build.target import load_target
from symfleet.errors import SymfleetError


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "auto/configure": "",
        "auto/Makefile": "",
        "plain/makefile": "",
        "bare/notes": "",
        "Zoë's tool.c": "int main() {}",
        "fuzz.cc": "int LLVMFuzzerTestOneInput();",
    }.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)


def adopted(*sources, **more):
    return load_target(adopt(Request(sources=list(map(Path, sources)), **more), Path("targets")))


@pytest.mark.parametrize("packing", [None, "gztar", "zip"])
def test_a_projects_build_system_is_recognised(packing):
    source = shutil.make_archive("packed", packing, ".", "auto") if packing else "auto"
    target = adopted(source, program="src/tool", configure=["--fast"])
    (package,) = target.packages
    assert (target.name, target.built_program) == ("tool", "src/tool")
    assert (package.system, package.source, package.configure) == (
        "autotools",
        str(Path(source).resolve()),
        ("--fast",),
    )


def test_files_are_a_harness_or_a_program():
    assert adopted("plain", "fuzz.cc").harness == (Path("fuzz.cc").resolve(),)
    program = adopted("Zoë's tool.c")
    assert (program.name, program.sources) == ("Zo-s-tool", (Path("Zoë's tool.c").resolve(),))


def test_a_recipe_is_written_again_until_the_user_takes_it_over():
    adopted("plain", program="tool")
    file = adopted("plain", program="bin/tool").folder / "target.yaml"
    file.write_text(own := file.read_text().partition("\n")[2])
    with pytest.raises(SymfleetError, match="is your own"):
        adopted("plain", program="tool")
    assert file.read_text() == own


@pytest.mark.parametrize(
    ("sources", "more", "message"),
    [
        (["absent.c"], {}, "does not exist"),
        (["auto"], {}, "give either --program"),
        (["auto", "plain"], {"program": "x"}, "only one can be the project"),
        (["bare"], {"program": "x"}, "has no CMakeLists"),
        (["bare/notes"], {"program": "x"}, "is no C or C"),
        (["plain"], {"program": "x", "configure": ["y"]}, "has only a makefile"),
        (["fuzz.cc"], {"make": ["y"]}, "are for a project"),
        (["fuzz.cc"], {"name": "../up"}, "cannot name a target"),
    ],
)
def test_a_bad_request_is_named_and_writes_nothing(sources, more, message):
    with pytest.raises(SymfleetError, match=message):
        adopted(*sources, **more)
    assert not Path("targets").exists()
