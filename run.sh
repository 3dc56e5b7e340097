#!/bin/sh
# Sets everything up and runs Snakemake on all cores. With no arguments, it runs the quick study.
set -eu
cd "$(dirname "$0")"
scripts/setup
exec .venv/bin/symfleet run "$@"
