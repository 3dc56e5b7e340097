from pathlib import Path
from typing import TYPE_CHECKING

from symfleet.build import afl
from symfleet.build.log import step

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with step(snakemake.log[0]) as log:
    if own := snakemake.params.afl.own:
        afl.link_own(own, afl.FOLDER)
    else:
        afl.build_pinned(Path(snakemake.input[0]), afl.FOLDER, snakemake.threads, log)
