from pathlib import Path
from typing import TYPE_CHECKING

from symfleet.build.log import step
from symfleet.study.measure import write_source_coverage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with step(snakemake.log[0]) as log:
    write_source_coverage(
        snakemake.params.design, Path(snakemake.output.totals), Path(snakemake.output.profile), log
    )
