from typing import TYPE_CHECKING

from symfleet.analysis.render import render
from symfleet.build.log import step

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with step(snakemake.log[0]):
    for folder in snakemake.params.folders:
        render(folder)
        print(f"Redrew {folder}")
