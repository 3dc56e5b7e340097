from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from symfleet.build.describe import describe
from symfleet.build.log import step

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with step(snakemake.log[0]) as log:
    Path(snakemake.output[0]).write_bytes(msgspec.json.encode(describe(snakemake.params.build, log)))
