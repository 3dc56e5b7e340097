from typing import TYPE_CHECKING

from symfleet.build.log import step
from symfleet.build.packages import configure

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with step(snakemake.log[0]) as log:
    configure(snakemake.params.tree, log)
