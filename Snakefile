from pathlib import Path

from snakemake.utils import min_version

min_version("9.0")


configfile: Path(workflow.basedir, "config", "config.yaml")


include: "workflow/rules/toolchain.smk"
include: "workflow/rules/targets.smk"
