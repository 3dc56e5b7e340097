# This file makes its folder a study folder. The workflow reads config/ and targets/ here.

from symfleet.build.bundle import WORKFLOW


include: WORKFLOW


# Snakemake heeds no default target in an included file.
workflow.default_target = "all"
