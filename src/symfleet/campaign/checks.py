"""Mistakes that are caught before a campaign makes its folder."""

import os
from pathlib import Path

from symfleet.campaign.afl_mix import find_afl_fuzz
from symfleet.campaign.same_source import check_same_source
from symfleet.campaign.settings import CampaignSettings
from symfleet.coverage.signatures import read_signatures
from symfleet.dictionary import read_dictionary
from symfleet.errors import SymfleetError
from symfleet.fleet.schedulers import scheduler_named


def check_files(settings: CampaignSettings) -> None:
    if settings.program:
        _check_runs(settings.program.binary)
        if settings.engine.engine == "external":
            # Only here, since NumPy would delay the start of every campaign.
            from symfleet.concolic.external import NO_NOVELTY, check_symcc_build

            check_symcc_build(settings.program.binary)
            if not settings.afl_program:
                raise SymfleetError(NO_NOVELTY)
            if settings.fleet.focus != "off" or settings.fleet.directed:
                raise SymfleetError("the settings focus and directed need the builtin engine. Unset them.")
        scheduler_named(settings.fleet.scheduler, settings.engine.plugins)
    for binary in (
        settings.afl_program and settings.afl_program.binary,
        settings.cmplog_binary,
        settings.laf_binary,
    ):
        if binary:
            _check_runs(binary)
            read_signatures(binary)
            if reference := settings.program or settings.afl_program:
                check_same_source(reference.binary, binary)
    if settings.attachment and settings.channel.data_coverage:
        raise SymfleetError("the setting data_coverage is for instances that symfleet starts. Unset it.")
    if settings.dictionary:
        read_dictionary(settings.dictionary)
    if settings.arm in ("afl", "hybrid") and not settings.attachment:
        find_afl_fuzz(settings.afl_folder)


def _check_runs(binary: Path) -> None:
    if not (binary.is_file() and os.access(binary, os.X_OK)):
        raise SymfleetError(f"{binary} is no executable file. Check the path, and build the program first.")
