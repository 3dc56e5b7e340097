# snakemake --profile workflow/profiles/slurm all
# Each campaign is one task with np CPUs on one node, and starts its own MPI ranks there. See docs/clusters.md.
executor: slurm
jobs: 50
# The hardware threads of one node. Cells with a larger np are shown as not run.
cores: 192
local-cores: 2
latency-wait: 60

default-resources:
  nodes: 1
  runtime: 30
  mem_mb_per_cpu: 1000

set-resources:
  campaign:
    # Minutes. It must cover a campaign's seconds once for each attempt.
    runtime: 60
