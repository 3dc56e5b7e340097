#!/bin/sh
# A small study through the Slurm profile, and then one campaign under srun. It needs a node with two cores.
#
#     sudo benchmarks/fleet/one_node_slurm.sh benchmarks/fleet/slurm_study.sh FOLDER
#
# On a real cluster leave out one_node_slurm.sh, and name a folder that the nodes share.
set -eu
checkout=$(realpath "$(dirname "$0")/../..")
PATH=$checkout/.venv/bin:$PATH
mkdir -p "$1/targets"
cd "$1"
cp -r "$checkout/tests/workflow/tiny" targets
cat >study.yaml <<CONFIG
name: slurm
afl: $checkout/results/tools/afl
run: [small]
# Slurm's daemons and Snakemake share the node with the campaigns.
max_interference: 1
studies:
  small: {targets: [tiny], arms: [afl, hybrid, concolic], np: [2], rounds: 1, seconds: 8, source_coverage: false}
CONFIG
snakemake --snakefile "$checkout/Snakefile" --profile "$checkout/workflow/profiles/slurm" --cores 2 \
	--slurm-no-account --slurm-status-command squeue --slurm-init-seconds-before-status-checks 2 \
	--configfile study.yaml
cat results/slurm/trials.csv

srun --mpi=pmix --ntasks 2 symfleet explore -i targets/tiny/seeds -o srun --time 8 \
	--afl-binary results/bin/tiny.afl -- results/bin/tiny.symcc @@
