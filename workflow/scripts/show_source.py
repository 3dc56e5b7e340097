from pathlib import Path
from typing import TYPE_CHECKING

from symfleet.build.log import step
from symfleet.study.measure import write_source_report

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with step(snakemake.log[0]):
    write_source_report(snakemake.params.design, Path(snakemake.input.profile), Path(snakemake.output[0]))
