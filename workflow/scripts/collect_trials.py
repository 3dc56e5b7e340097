from typing import TYPE_CHECKING

from symfleet.build.log import step
from symfleet.study.collect import collect

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with step(snakemake.log[0]):
    collect(snakemake.params.plan)
