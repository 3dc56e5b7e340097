from pathlib import Path
from typing import TYPE_CHECKING

from symfleet.build.describe import write_table
from symfleet.build.log import step

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with step(snakemake.log[0]):
    write_table(map(Path, snakemake.input), Path(snakemake.output[0]))
