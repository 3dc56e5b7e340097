"""The command line of each AFL++ instance, after the advice of AFL++'s own manual.

An instance's options depend on its number alone, so the arms of a study run the same instances as far as
they go.
"""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

import platformdirs

from symfleet.campaign.layout import fuzzer_name
from symfleet.campaign.settings import CampaignSettings
from symfleet.dictionary import read_dictionary
from symfleet.errors import SymfleetError
from symfleet.fleet.seeding import derive_seed

_SCHEDULES = ("explore", "fast", "exploit", "coe", "rare", "lin", "quad")
_UNTRIMMED_FROM = 4
_LAF_INSTANCES = (3, 11, 19)
_ENVIRONMENT = {
    "AFL_AUTORESUME": "1",
    "AFL_FAST_CAL": "1",
    "AFL_IGNORE_SEED_PROBLEMS": "1",
    "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": "1",
    "AFL_NO_AFFINITY": "1",
    "AFL_NO_UI": "1",
    "AFL_SKIP_CPUFREQ": "1",
    "AFL_SYNC_TIME": "1",
}


class Recipe(NamedTuple):
    name: str
    options: list[str]
    environment: dict[str, str]
    binary: Path | None
    """The laf-intel build, or None for the campaign's AFL++ binary."""


def recipe(settings: CampaignSettings, index: int, *, late: bool) -> Recipe:
    """`late` is for an instance that joins a corpus which others have already grown."""
    name = fuzzer_name(index)
    options = ["-p", _SCHEDULES[index % len(_SCHEDULES)]]
    if settings.afl.seeded:
        options += ["-s", str(derive_seed(settings.seed, "afl", index))]
    environment = dict(_ENVIRONMENT)
    if index == 0 or late:
        environment["AFL_IMPORT_FIRST"] = "1"
    if settings.cmplog_binary and index % 2 == 0:
        options += ["-c", str(settings.cmplog_binary.absolute()), "-l", "2AT" if index % 4 else "2"]
    else:
        # With its statistics AFL++ rewrites a file for each token that it has learnt. CmpLog learns
        # thousands, which can take most of a second, so those instances keep AFL++'s one minute.
        environment["AFL_FUZZER_STATS_UPDATE_INTERVAL"] = "1"
    if index % 10 == 5:
        # Beside a custom mutator, AFL++ runs MOpt only in turn with its usual stages.
        options += ["-L", "-1" if settings.channel_in_use.live_channel else "0"]
    if index % 10 == 7:
        options += ["-Z"]
    if index % 5 == 4:
        options += ["-P", "exploit"]
    if index >= _UNTRIMMED_FROM and index % 3:
        environment["AFL_DISABLE_TRIM"] = "1"
    binary = settings.laf_binary if index in _LAF_INSTANCES else None
    return Recipe(name, [*options, *settings.afl.arguments], environment | settings.afl.environment, binary)


def dictionary_options(settings: CampaignSettings, scratch: Path) -> list[str]:
    """AFL++ gets the tokens as the engine read them, since it stumbles over a byte-order mark."""
    tokens = read_dictionary(settings.dictionary) if settings.dictionary else []
    copy = scratch / "dictionary"
    copy.write_text("".join('"' + "".join(f"\\x{byte:02x}" for byte in token) + '"\n' for token in tokens))
    return ["-x", str(copy)] if tokens else []


def find_afl_fuzz(folder: Path | None) -> Path:
    built_earlier = map(str, platformdirs.user_cache_path("symfleet").glob("afl-*"))
    usual = (os.environ.get("AFL_PATH"), "results/tools/afl", os.environ.get("PATH"), *built_earlier)
    found = (
        shutil.which(folder / "afl-fuzz")
        if folder
        else shutil.which("afl-fuzz", path=os.pathsep.join(filter(None, usual)))
    )
    if found is None:
        raise SymfleetError(
            f"afl-fuzz is not in {folder or 'AFL_PATH, results/tools/afl or PATH'}. "
            "Build your program with `symfleet build`, or name the folder of your AFL++ with --afl-folder."
        )
    return Path(found).absolute()
