#!/bin/sh
# Sets everything up and runs Snakemake on all cores. With no arguments, it runs the quick study.
set -eu
cd "$(dirname "$0")"
scripts/setup
[ $# -gt 0 ] || set -- --configfile config/quick.yaml
exec .venv/bin/snakemake --cores all "$@"
