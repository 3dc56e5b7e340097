# A first look on two cores. Snakemake lays these keys over those of config.yaml.
name: quick
run: [coverage]
# A desktop is seldom idle. The report shows how much interference there was.
max_interference: 0.5

studies:
  coverage:
    description: >-
      Does concolic execution buy coverage that AFL++ with CmpLog would not get from the same two cores?
    targets: [png, xml, libarchive]
    arms: [afl, hybrid, concolic]
    np: [2]
    rounds: 3
    seconds: 12
    source_coverage: false
    only: [default]
    metrics: [edges]
    analyses: [curves, ratios, edges, source, time_to_target, effort]

  faults:
    np: [2]
    rounds: 1
    seconds: 60
