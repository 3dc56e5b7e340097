#!/bin/sh
# Sets everything up, then checks style, types and behaviour. Arguments go to pytest.
set -eu
cd "$(dirname "$0")"
scripts/setup
PATH=$PWD/.venv/bin:$PATH
set -x
ruff check
ruff format --check
mypy
lint-imports --no-cache --no-logo
snakefmt --check Snakefile workflow
pytest "$@"
