# The full study. README.md in this folder explains every key.
name: full
run: [coverage, scaling, profile, ablation, ceilings, allocation, value_domains, faults, claims]

studies:
  coverage:
    description: >-
      Does concolic execution buy coverage that AFL++ with CmpLog would not get from the same cores?
    targets: [png, xml, libarchive, sqlite, pcre2, freetype, base64, md5sum, uniq, who]
    arms: [afl, hybrid, concolic, serial]
    np: [2, 8, 32]
    rounds: 20
    seconds: 300
    source_coverage: true
    settings:
      default:
        description: Equal CPU. Every arm has np hardware threads, apart from the serial arm, which has one.
      single:
        description: The original study's baseline, which is one AFL++ instance without CmpLog on one core.
        arms: [afl]
        np: [1]
        cmplog: false
      original:
        description: The original study's hybrid, which is that one instance with a master and np - 2 workers.
        arms: [hybrid]
        cmplog: false
        fleet: {afl_instances: 1, adaptive: false}
    baselines:
      - {arm: afl}
      - {arm: afl, setting: single, np: 1, of: {setting: original}}
    metrics: [edges, stats_edges]
    analyses: [classes, overview, curves, ratios, sweep, edges, deviation, source, time_to_target, effort]

  scaling:
    description: How do the engine's throughput and its finds grow with the number of cores?
    targets: [xml, sqlite, libarchive, base64]
    per_target:
      base64: {options: {harness: roundtrip}}
    arms: [concolic]
    np: [2, 8, 32, 128, 190]
    rounds: 20
    seconds: 120
    baselines: [{np: 2}]
    metrics: [throughput, accepted, edges]
    analyses: [scaling, effort]

  profile:
    description: Where do masters and workers spend their time, and how much of their work is redundant?
    targets: [xml, sqlite, libarchive]
    arms: [hybrid, concolic]
    np: [8]
    rounds: 20
    seconds: 300
    baselines: []
    analyses: [phases, funnel, messages, triage]

  ablation:
    description: Which of the hybrid's features pay?
    targets: [libarchive, sqlite]
    arms: [afl, hybrid]
    np: [8]
    rounds: 20
    seconds: 300
    settings:
      default:
        description: symfleet's defaults.
      baseline:
        description: None of the original study's features, and its first time-out of 10 s.
        arms: [hybrid]
        engine: {multi_solve: 0, emit_hints: false, fast_solve: false, timeout: 10}
        fleet: {scheduler: fifo, focus: "off", deepening: false}

      v1:
        description: Joint solving of any 8 branches in a row.
        like: baseline
        group: ladder
        engine: {multi_solve: blind}
        counter: source.joint.proposed
      v2:
        description: Joint solving of comparisons of consecutive bytes.
        like: baseline
        group: ladder
        engine: {multi_solve: 1}
        counter: source.joint.proposed
      v3:
        description: As v2, and of switch cases and nearby fields.
        like: baseline
        group: ladder
        engine: {multi_solve: 2}
        counter: source.joint.proposed
      all:
        description: v2, scored scheduling, hints, adaptive focus, deepening and a time-out of 30 s.
        like: baseline
        group: ladder
        engine: {multi_solve: 1, emit_hints: true, timeout: 30}
        fleet: {scheduler: score, focus: adaptive, deepening: true}
      all-fast:
        description: With fast solving too.
        like: all
        group: ladder
        engine: {fast_solve: true}
        counter: rung.inversion.models

      add-joint: {like: baseline, group: added, engine: {multi_solve: 1}, counter: source.joint.proposed}
      add-scheduling: {like: baseline, group: added, fleet: {scheduler: score}, counter: scheduler.score.ranked}
      add-hints: {like: baseline, group: added, engine: {emit_hints: true}, counter: hints.in_place}
      add-focus: {like: baseline, group: added, fleet: {focus: adaptive}, counter: focus.narrowed}
      add-deepening: {like: baseline, group: added, fleet: {deepening: true}, counter: scheduler.deepened}
      add-fast: {like: baseline, group: added, engine: {fast_solve: true}, counter: rung.inversion.models}
      add-time-out: {like: baseline, group: added, engine: {timeout: 30}}

      no-joint: {like: all-fast, group: removed, engine: {multi_solve: 0}}
      no-scheduling: {like: all-fast, group: removed, fleet: {scheduler: fifo}}
      no-hints: {like: all-fast, group: removed, engine: {emit_hints: false}}
      no-focus: {like: all-fast, group: removed, fleet: {focus: "off"}}
      no-deepening: {like: all-fast, group: removed, fleet: {deepening: false}}
      no-fast: {like: all-fast, group: removed, engine: {fast_solve: false}}
      no-time-out: {like: all-fast, group: removed, engine: {timeout: 10}}

      # symfleet's own features, each switched away from its default.
      no-strings: {like: default, group: own, arms: [hybrid], engine: {strings: false}}
      no-checksums: {like: default, group: own, arms: [hybrid], engine: {checksums: false}}
      no-fragments: {like: default, group: own, arms: [hybrid], engine: {fragments: false}}
      no-prefix-dag: {like: default, group: own, arms: [hybrid], engine: {prefix_dag: false}}
      learned: {like: default, group: own, arms: [hybrid], engine: {solver_component: learned}}
      no-channel: {like: default, group: own, arms: [hybrid], channel: {live_channel: false}}
      no-sharing: {like: default, group: own, arms: [hybrid], channel: {share_finds: false}}
      no-pinned-havoc: {like: default, group: own, arms: [hybrid], channel: {pinned_havoc: false}}
      data-coverage:
        like: default
        group: own
        arms: [hybrid]
        channel: {data_coverage: true}
        counter: data_coverage.comparisons
    baselines: [{arm: afl, setting: default}]
    metrics: [edges, stats_edges]
    family: study
    analyses: [effects, pooled]

  ceilings:
    description: What bounds coverage? The harness, checksums, the seeds, the dictionary, CmpLog or the budget?
    targets: [png, xml, base64, sqlite, libarchive]
    arms: [afl, hybrid, concolic]
    np: [8]
    rounds: 20
    seconds: 300
    source_coverage: true
    settings:
      default: {description: "The basic harness, diverse seeds, the dictionary if there is one, and CmpLog."}
      enhanced:
        description: A harness that calls more of the library.
        like: default
        targets: [png, xml]
        options: {harness: enhanced}
      roundtrip:
        description: A harness that encodes and decodes, in place of the program.
        like: default
        targets: [base64]
        options: {harness: roundtrip}
      no-crc: {description: Any checksum is accepted., like: default, targets: [png], options: {crc: bypassed}}
      one-seed: {description: A single seed., like: default, options: {seeds: single}}
      no-dictionary:
        description: No dictionary, for AFL++ or for the engine.
        like: default
        targets: &with-dictionary [xml, base64, sqlite]
        options: {dictionary: false}
      bare:
        description: A single seed and no dictionary.
        like: one-seed
        targets: *with-dictionary
        options: {dictionary: false}
      no-cmplog: {description: No CmpLog or laf-intel., like: default, arms: [afl, hybrid], cmplog: false}
      short: {description: "Two fifths of the budget, so 120 s of 300.", like: default, budget_share: 0.4}
    baselines:
      - {arm: afl, of: {arm: hybrid}}
      - {arm: afl, setting: default, of: {arm: hybrid, setting: no-cmplog}}
    metrics: [branches, lines, edges]
    family: study
    analyses: [effects]

  allocation:
    description: How should a campaign's cores be shared out?
    targets: [libarchive, freetype, md5sum]
    arms: [afl, hybrid, concolic]
    np: [8]
    rounds: 20
    seconds: 300
    settings:
      default:
        description: One campaign. The hybrid gives AFL++ half of the cores, and lends it those of idle workers.
      fixed:
        description: AFL++ has half of the cores, and is lent none.
        like: default
        group: shares
        arms: [hybrid]
        afl_share: 0.5
        fleet: {adaptive: false}
      eighth: {description: AFL++ has an eighth., like: fixed, group: shares, afl_share: 0.125}
      quarter: {description: AFL++ has a quarter., like: fixed, group: shares, afl_share: 0.25}
      three-quarters: {description: AFL++ has three quarters., like: fixed, group: shares, afl_share: 0.75}
      two-parts:
        description: Two campaigns that share nothing, each with half of the cores and of the seeds.
        like: default
        group: splits
        arms: [hybrid, concolic]
        split: 2
      four-parts: {description: Four such campaigns., like: default, group: splits, arms: [hybrid, concolic], split: 4}
    baselines: [{arm: hybrid, setting: default}]
    metrics: [edges, throughput]
    family: study
    analyses: [allocation, effects]

  value_domains:
    description: Do empirical value domains pay, and does their feedback gate?
    targets: [pcre2, xml]
    arms: [concolic]
    np: [8]
    rounds: 20
    seconds: 300
    settings:
      default: {description: Value domains are off.}
      ungated:
        description: They are on, and none is ever suppressed.
        like: default
        engine: {value_profile: true, value_profile_feedback_min_validated_ppm: 0}
      gated:
        description: They are on, and one that keeps failing is suppressed.
        like: default
        engine: {value_profile: true}
    baselines: [{setting: ungated, of: {setting: gated}}]
    metrics:
      - edges
      - auc
      - data_auc
      - time_to_common
      - generated
      - accepted_per_cpu_hour
      - duplicate_percent
      - domain_queries
      - domain_milliseconds
      - domain_validated_percent
      - domain_fallbacks
    family: study
    analyses: [measures, curves, time_to_target]

  faults:
    description: >-
      How many of the faults planted in four coreutils programs does each arm find, and how soon?
    targets: &utilities [base64, md5sum, uniq, who]
    arms: [afl, hybrid, concolic]
    np: [8]
    rounds: 20
    seconds: 300
    settings:
      planted:
        targets: *utilities
        options: {faults: planted}

claimed_with: >-
  the original study's single runs of SymCC with its QSYM back end, LLVM 18 and AFL++ 4.40c, on libpng 1.2.56,
  libxml2 2.9.2, the Fuzzer Test Suite's other libraries and LAVA-M

claims:
  throughput:
    statement: Throughput scales with the number of cores.
    reported: 117× on xml and 84× on sqlite, from np 2 (one worker) to np 128
    checks:
      # Half of linear.
      - {study: scaling, targets: [xml, sqlite], arm: concolic, np: 128, baseline: {np: 2}, metric: throughput, above: 32}

  saturation:
    statement: Coverage does not grow in step with parallelism.
    reported: +1 to +2 pp from np 2 to np 128
    checks:
      # Sixty-four times the cores do not even double the edges.
      - {study: scaling, arm: concolic, np: 128, baseline: {np: 2}, below: 2}

  complement:
    statement: The hybrid covers at least as much as AFL++, on every target.
    reported: at least AFL++'s edges on all ten, with up to 32 cores against 1
    checks:
      # To within 1%: in the original set-up, and at equal CPU.
      - {study: coverage, setting: original, baseline: &single {arm: afl, setting: single, np: 1}, above: 0.99}
      - {study: coverage, baseline: {arm: afl}, above: 0.99}

  integration:
    statement: Deep integration raises coverage.
    reported: +3.18 pp on libarchive, by fuzzer_stats
    checks:
      - study: ablation
        targets: [libarchive]
        setting: all
        baseline: {setting: baseline}
        metric: stats_edges
        unit: points
        above: 0

  dependence:
    statement: The hybrid gains much on some targets, and next to nothing on others.
    reported: +8.29 pp on libarchive, 0 on md5sum and -0.16 pp on freetype, at np 32
    checks:
      - {study: coverage, quantifier: some, setting: original, baseline: *single, unit: points, above: 2}
      - {study: coverage, quantifier: some, setting: original, baseline: *single, unit: points, below: 1}

  configuration:
    statement: The best configuration depends on the target.
    reported: fast solving costs 4.13 pp on libarchive, and is advised for sqlite
    checks:
      - {study: ablation, targets: [libarchive], setting: all-fast, baseline: {setting: all}, unit: points, below: 0}
      - {study: ablation, targets: [sqlite], setting: all-fast, baseline: {setting: all}, unit: points, above: 0}
