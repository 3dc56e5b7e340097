import functools
import sys

from symfleet.build.digest import RESULTS
from symfleet.build.log import explained
from symfleet.errors import SymfleetError
from symfleet.spelling import suggestion
from symfleet.study.attempts import Attempts
from symfleet.study.code import code_digest
from symfleet.study.config import CLAIMS, parse_config
from symfleet.study.plan import Plan

with explained():
    CONFIG = parse_config(config)
STUDY_FOLDER = RESULTS / CONFIG.name
RECEIPT = f"results/logs/studies/{CONFIG.name}/collected"
CAMPAIGN = "results/campaigns/{campaign}"


wildcard_constraints:
    campaign="[^/]+",


@functools.cache
@explained()
def plan():
    """Made at first use: Snakemake knows its targets only then, and a build or `figures` needs no plan."""
    made = Plan(CONFIG, CATALOG, workflow.cores, workflow.dag_settings.targets)
    if workflow.is_main_process:
        logger.info(made.announcement())
    return made


@explained()
def design(wildcards):
    return plan().design(wildcards.campaign)


def campaign_needs(wildcards):
    """The check needs all four variants, so no arm can start long before the others are able to.

    Snakemake does not look past a job that it reruns, and an ancient input does not pass that on. So only a
    finished campaign has such inputs, or a run would end after the build.
    """
    build = design(wildcards).build
    needs = [build.check, *map(build.binary, design(wildcards).variants), afl.FOLDER / "afl-fuzz"]
    return settled(*needs) if wildcards.campaign in plan().finished else needs


def measurements(wildcards):
    files = (f"{t.design.folder}/{name}.json" for t in plan().measured for name in t.measurements)
    return list(dict.fromkeys(files))


def study_outputs(wildcards):
    """With the receipt, tables that came from version control are not taken to be up to date."""
    browsed = (t for t in plan().measured if "source" in t.measurements and t.design.round == 1)
    return [
        STUDY_FOLDER / "report.html",
        RECEIPT,
        *{t.design.folder / "source-report": None for t in browsed},
    ]


@explained()
def stored_studies(wildcards):
    named = "name" in workflow.config_settings.overwrite_config
    folders = sorted(file.parent for file in RESULTS.glob(f"{CONFIG.name if named else '*'}/trials.csv"))
    if not folders:
        raise SymfleetError(
            f"there is no trials.csv in {STUDY_FOLDER if named else 'results/*'}. Run a study."
        )
    return folders


def nearest_rule(wildcards):
    if wildcards.word in workflow.dag_settings.targets:
        names = [rule.name for rule in workflow.rules if not rule.has_wildcards()]
        sys.exit(f"error: there is no study or rule {wildcards.word!r}; {suggestion(wildcards.word, names)}")
    # An input that cannot be made leaves the word to the other rules.
    return "results/no/such/file"
