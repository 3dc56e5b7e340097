from pathlib import Path
from typing import TYPE_CHECKING

from symfleet.build.log import step
from symfleet.study.conduct import conduct

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with step(snakemake.log[0]) as log:
    status = conduct(
        snakemake.params.design, snakemake.threads, snakemake.params.config.max_interference, log
    )
    Path(snakemake.output[0]).write_text(f"{status}\n")
