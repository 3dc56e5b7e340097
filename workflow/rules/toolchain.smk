from pathlib import Path

from symfleet.build import afl
from symfleet.build.bundle import BUNDLE
from symfleet.build.catalog import AFL_SOURCE, Catalog
from symfleet.build.log import explained

# The tools that the rules need. symfleet is not among them, so set it up as docs/install.md says, and do not
# pass `--sdm conda`.
CONDA_ENVIRONMENT = str(BUNDLE / "environment.yaml")

with explained():
    CATALOG = Catalog([Path("targets"), BUNDLE / "targets"], config)


rule fetch_source:
    output:
        directory("results/sources/{source,[^/]+}"),
    log:
        "results/logs/build/sources/{source}.log",
    localrule: True
    conda:
        CONDA_ENVIRONMENT
    params:
        pin=lambda wildcards, output: CATALOG.pin(Path(output[0])),
    script:
        "../scripts/fetch_source.py"


rule install_afl:
    input:
        [] if CATALOG.afl.own else ancient(str(AFL_SOURCE)),
    output:
        [afl.FOLDER / name for name in afl.PROGRAMS],
    log:
        "results/logs/build/afl.log",
    conda:
        CONDA_ENVIRONMENT
    threads: 8
    params:
        afl=CATALOG.afl,
        identity=(str(CATALOG.afl.own), CATALOG.afl.digest),
    script:
        "../scripts/install_afl.py"
