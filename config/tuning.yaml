# The ablations that the defaults and the baseline were chosen from, on the five targets that symfleet is tuned on.
name: tuning
series: tuning-2
run: [tuning, baseline]

studies:
  tuning:
    description: Does each optional feature pay, on two cores?
    targets: &tuned-on [png, xml, libarchive, pcre2, freetype]
    arms: [hybrid]
    np: [2]
    rounds: 2
    seconds: 15
    settings:
      default: {description: symfleet's defaults.}
      learned: {like: default, engine: {solver_component: learned}, counter: rung.diverse.models}
      hints: {like: default, engine: {emit_hints: true}, counter: hints.in_place}
      wider-joint: {like: default, engine: {multi_solve: 2}, counter: source.joint.proposed}
      value-domains: {like: default, engine: {value_profile: true}}
      data-coverage: {like: default, channel: {data_coverage: true}, counter: data_coverage.comparisons}
      no-pinned-havoc: {like: default, channel: {pinned_havoc: false}}
      no-fragments: {like: default, engine: {fragments: false}}
      no-strings: {like: default, engine: {strings: false}}
      no-checksums: {like: default, engine: {checksums: false}}
      no-tokens: {like: default, targets: [xml, pcre2], engine: {dictionary_tokens: false}}
    baselines: []
    family: study
    analyses: [pooled, effects]

  baseline:
    description: Would AFL++ be a stronger baseline with other options?
    targets: *tuned-on
    arms: [afl]
    np: [2]
    rounds: 2
    seconds: 30
    settings:
      default: {description: The baseline of every study.}
      unseeded: {description: "Without -s, so it favours fast inputs.", like: default, afl: {seeded: false}}
      havoc-only: {description: Without its deterministic stages., like: default, afl: {arguments: [-z]}}
    baselines: []
    family: study
    analyses: [pooled, effects]
