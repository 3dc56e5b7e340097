from pathlib import Path
from typing import TYPE_CHECKING

from symfleet.analysis.render import render
from symfleet.build.log import step

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with step(snakemake.log[0]):
    render(Path(snakemake.output.report).parent)
