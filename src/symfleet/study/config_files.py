"""Checks the files that Snakemake is about to read. Its own errors are tracebacks, or name no line."""

from collections.abc import Sequence
from pathlib import Path

import yaml

from symfleet.errors import SymfleetError

_OPTIONS = ("--configfile", "--configfiles")


def named_configs(arguments: Sequence[str]) -> list[Path]:
    """Like Snakemake, it takes all words up to the next option."""
    files, option = [], ""
    for word in arguments:
        if word.startswith("-"):
            option, _, word = word.partition("=")
        if word and option in _OPTIONS:
            files.append(Path(word))
    return files


def check_config_file(file: Path) -> None:
    try:
        document = yaml.compose(file.read_text(encoding="utf-8"))
    except OSError as error:
        raise SymfleetError(
            f"cannot read the config {file}: {error.strerror}. "
            "Check its path. A study's name goes before --configfile, which takes all words after it."
        ) from error
    except UnicodeDecodeError as error:
        raise SymfleetError(f"{file} is not UTF-8. Save it in that encoding.") from error
    except yaml.YAMLError as error:
        raise SymfleetError(
            f"{file} is not valid YAML: {error}".replace("<unicode string>", file.name)
        ) from error
    if not isinstance(document, yaml.MappingNode):
        raise SymfleetError(f"{file} holds no `key: value` lines. See config/README.md.")
    _refuse_repeats(document, file)


def _refuse_repeats(node: yaml.Node, file: Path) -> None:
    """YAML's loader would silently keep only the last of two equal keys."""
    if not isinstance(node, yaml.MappingNode):
        return
    seen = set()
    for key, value in node.value:
        if (name := str(key.value)) in seen:
            raise SymfleetError(f"{file}, line {key.start_mark.line + 1}: `{name}` is given twice. Keep one.")
        seen.add(name)
        _refuse_repeats(value, file)
