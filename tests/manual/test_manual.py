"""The manual's commands. Those for a user's own program run; the others, which take hours, are parsed."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer
import yaml
from snakemake.cli import get_argument_parser, parse_config
from snakemake.utils import update_config

from symfleet.cli import app
from symfleet.study import config

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "config/README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```sh\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(
    r"(?:^|[ /])(symfleet run|run\.sh|snakemake|symfleet)( .*?|)(?= #| &|;| \| | [<>]|$)", re.MULTILINE
)
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}


def shell(script, folder):
    ended = subprocess.run(["sh", "-ec", script], cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


def documented(*programs):
    for page in PAGES:
        for block in BLOCK.findall(page.read_text()):
            for program, arguments in COMMAND.findall(block.replace("\\\n", " ")):
                if program in programs and arguments.strip() and "..." not in arguments:
                    yield pytest.param(shlex.split(arguments), id=f"{page.name}:{arguments.strip()}")


def test_the_page_on_your_own_program_runs_as_written(tmp_path, afl_folder):
    folder = tmp_path / 'Zoë\'s "trial"'
    shutil.copytree(Path(__file__).with_name("project"), folder / "project")
    (folder / "seeds").mkdir()
    (folder / "seeds/plain").write_text("a record")
    script = "".join(BLOCK.findall((ROOT / "docs/your-program.md").read_text()))
    # Only the time differs: a campaign ends once the seed is explored, and the study is only planned.
    script = script.replace("--time 10m", "--np 2 --oversubscribe --set max_items=2")
    printed = shell(script.replace("symfleet run", "symfleet run --dry-run"), folder)

    assert len(re.findall(r"\d\. ABRT: .*\n +in trust .*reader\.c:7\n", printed)) == 2
    assert "results/reader/report.html" in printed
    assert shell(re.search(r"^ +\$ (.*)", printed, re.MULTILINE)[1] + " || echo $?", folder) == "134\n"


@pytest.mark.parametrize("arguments", list(documented("symfleet")))
def test_a_documented_command_has_those_options(arguments):
    group = typer.main.get_command(app)
    if arguments[0].startswith("-"):
        assert arguments[0] in ["--help", *(name for option in group.params for name in option.opts)]
    else:
        assert group.commands[arguments[0]].make_context(arguments[0], arguments[1:]).args == []


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    listed = shell(
        f"snakemake -s {shlex.quote(str(ROOT / 'Snakefile'))} --list-target-rules",
        tmp_path_factory.mktemp("rules"),
    )
    return listed.split()


@pytest.mark.parametrize("arguments", list(documented("symfleet run", "run.sh", "snakemake")))
def test_a_documented_study_has_a_valid_config_and_names_rules(arguments, rules):
    parsed = get_argument_parser().parse_args(arguments)
    document = {}
    for file in ("config/config.yaml", *map(str, parsed.configfile or ())):
        if file.startswith("config/"):
            update_config(document, yaml.safe_load((ROOT / file).read_text()))
    update_config(document, parse_config(parsed.config))
    names = [*rules, *config.parse_config(document).studies]
    assert [target for target in parsed.targets if target not in names and "/" not in target] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_files_that_a_page_names_exist(page):
    text = page.read_text()
    linked = [page.parent / name for name in re.findall(r"\]\((?!\w+:|results/|\.\./results/)([^)#]+)", text)]
    scripts = [ROOT / name for name in re.findall(r"\b(?:benchmarks|scripts)/[\w/]+\.(?:py|sh)", text)]
    assert [path for path in (*linked, *scripts) if not path.exists()] == []


@pytest.mark.parametrize(
    ("asked", "offered"), [("symfleet cr", "crashes"), ("symfleet hybrid --cmp", "--cmplog-binary")]
)
def test_the_shell_completes_commands_and_options(tmp_path, asked, offered):
    variables = f"_SYMFLEET_COMPLETE=complete_bash COMP_WORDS='{asked}' COMP_CWORD={asked.count(' ')}"
    assert shell(f"{variables} symfleet", tmp_path).split() == [offered]
