from pathlib import Path
from typing import TYPE_CHECKING

from symfleet.build.log import step
from symfleet.study.measure import write_probe

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with step(snakemake.log[0]):
    write_probe(snakemake.params.design, Path(snakemake.output[0]))
