from typing import TYPE_CHECKING

from symfleet.build.log import step
from symfleet.build.packages import compile_variant

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with step(snakemake.log[0]) as log:
    compile_variant(snakemake.params.tree, snakemake.threads, log)
