"""How a campaign called its program, kept so that its crashes can be run again."""

import os
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

import msgspec

from symfleet.campaign.layout import Layout
from symfleet.campaign.settings import CampaignSettings
from symfleet.corpus.files import read_json, write_json
from symfleet.program import Program

FORMAT = 1


class _Command(msgspec.Struct, kw_only=True):
    """Its texts are percent-encoded, since a path or an argument need not be UTF-8."""

    format: int = FORMAT
    words: list[str]
    environment: dict[str, str]
    folder: str


def record_command(layout: Layout, settings: CampaignSettings) -> None:
    """Of the AFL++ build, if there is one: that is the one that may have a sanitizer."""
    program = settings.afl_program or settings.program
    assert program is not None
    command = _Command(
        words=[_encoded(word) for word in (str(program.binary.absolute()), *program.arguments)],
        environment={name: _encoded(value) for name, value in program.environment.items()},
        folder=_encoded((program.folder or Path()).absolute()),
    )
    write_json(layout.command, command)


def read_command(layout: Layout) -> Program:
    """A working folder that is gone, as a study's is, is left out."""
    command = read_json(layout.command, _Command, FORMAT)
    binary, *arguments = map(_decoded, command.words)
    environment = {name: _decoded(value) for name, value in command.environment.items()}
    folder = Path(_decoded(command.folder))
    return Program(Path(binary), tuple(arguments), environment, folder if folder.is_dir() else None)


def _encoded(text: str | Path) -> str:
    return quote(os.fsencode(text), safe="/@=:, ")


def _decoded(text: str) -> str:
    return os.fsdecode(unquote_to_bytes(text))
