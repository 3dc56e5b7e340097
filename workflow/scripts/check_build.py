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
    checked = check(build.target, {variant: build.binary(variant) for variant in VARIANTS}, log)
    Path(snakemake.output[0]).write_bytes(msgspec.json.encode(checked))
