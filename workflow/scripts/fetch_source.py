from pathlib import Path
from typing import TYPE_CHECKING

from symfleet.build.log import step
from symfleet.build.sources import fetch

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with step(snakemake.log[0]) as log:
    fetch(snakemake.params.pin, snakemake.config.get("source_mirror"), Path(snakemake.output[0]), log)
