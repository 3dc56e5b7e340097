import functools
import sys

from symfleet.build.digest import RESULTS
from symfleet.errors import SymfleetError
from symfleet.study.attempts import Attempts
from symfleet.study.code import code_digest
from symfleet.study.config import parse_config
from symfleet.study.plan import Plan


def explained(function):
    """A user's mistake ends the run with its message, where Snakemake would print a traceback."""

    @functools.wraps(function)
    def wrapper(*arguments):
        try:
            return function(*arguments)
        except SymfleetError as error:
            sys.exit(f"error: {error}")

    return wrapper


CONFIG = explained(parse_config)(config)
STUDY_FOLDER = RESULTS / CONFIG.name
CAMPAIGN = "results/campaigns/{campaign}"


wildcard_constraints:
    campaign="[^/]+",


@functools.cache
@explained
def plan():
    """Made at first use: Snakemake knows its targets only then, and a build or `figures` needs no plan."""
    made = Plan(CONFIG, CATALOG, workflow.cores, workflow.dag_settings.targets)
    if workflow.is_main_process:
        logger.info(made.announcement())
    return made


@explained
def design(wildcards):
    return plan().design(wildcards.campaign)


def campaign_needs(wildcards):
    """The check needs all four variants, so no arm can start long before the others are able to."""
    build = design(wildcards).build
    return settled(build.check, *map(build.binary, design(wildcards).variants), afl.FOLDER / "afl-fuzz")


def campaign_files(name, trials):
    return list(dict.fromkeys(str(trial.design.folder / name) for trial in trials))


def measurements(wildcards):
    sourced = [trial for trial in plan().measured if trial.source_coverage]
    return campaign_files("replay.json", plan().measured) + campaign_files("source.json", sourced)


def study_outputs(wildcards):
    browsed = [trial for trial in plan().measured if trial.source_coverage and trial.design.round == 1]
    return [STUDY_FOLDER / "report.html", *campaign_files("source-report", browsed)]


@explained
def stored_studies(wildcards):
    named = "name" in workflow.config_settings.overwrite_config
    folders = sorted(file.parent for file in RESULTS.glob(f"{CONFIG.name if named else '*'}/trials.csv"))
    if not folders:
        raise SymfleetError(
            f"there is no trials.csv in {STUDY_FOLDER if named else 'results/*'}. Run a study."
        )
    return folders
