from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")


configfile: Path(workflow.basedir, "config", "config.yaml")


include: "workflow/rules/toolchain.smk"
include: "workflow/rules/targets.smk"
include: "workflow/rules/common.smk"
include: "workflow/rules/campaigns.smk"
include: "workflow/rules/replay.smk"
include: "workflow/rules/analysis.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/value_domains.smk"


rule all:
    """Run the studies in the config's `run`, and write the report."""
    default_target: True
    input:
        study_outputs,
