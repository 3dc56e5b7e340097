from pathlib import Path
from typing import TYPE_CHECKING

from symfleet.build.log import step
from symfleet.value_domains.lifecycle import show_lifecycle

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with step(snakemake.log[0]) as log:
    show_lifecycle(Path(snakemake.input[0]), Path(snakemake.output[0]), log)
