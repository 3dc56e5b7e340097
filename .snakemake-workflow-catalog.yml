usage:
  mandatory-flags:
    desc: >-
      The rules import the Python package symfleet. Install it beside Snakemake first, as docs/install.md shows.
      `--cores` is the most hardware threads that one campaign may use.
    flags: --scheduler greedy --rerun-triggers mtime params input
  # Campaigns measure the machine itself, so all rules run in the one environment that holds symfleet.
  software-stack-deployment:
    conda: false
    apptainer: false
    apptainer+conda: false
  report: false
