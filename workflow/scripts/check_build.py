from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from symfleet.build.check import check
from symfleet.build.log import step
from symfleet.build.variants import VARIANTS

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with step(snakemake.log[0]) as log:
    build = snakemake.params.build
    binaries = {variant: build.binary(variant) for variant in VARIANTS}
    checked = check(build.target, binaries, log, external=bool(build.symcc))
    Path(snakemake.output[0]).write_bytes(msgspec.json.encode(checked))
