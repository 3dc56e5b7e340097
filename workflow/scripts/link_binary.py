from typing import TYPE_CHECKING

from symfleet.build.link import link
from symfleet.build.log import step

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with step(snakemake.log[0]) as log:
    link(snakemake.params.build, snakemake.wildcards.variant, log)
