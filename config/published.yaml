# The evidence in results/published. Its tables keep what they hold, so it can be run in pieces:
#   ./run.sh headline --configfile config/published.yaml --config targets=png
name: published
series: published-2
run: [headline, lasting]

studies:
  headline:
    description: >-
      On the same two cores, does the hybrid cover more than AFL++ with CmpLog, and is that the engine's doing?
    targets: [png, xml, libarchive, sqlite, pcre2, freetype, base64, md5sum, uniq, who]
    arms: [afl, hybrid]
    np: [2]
    rounds: 10
    seconds: 60
    per_target:
      base64: &utility {seconds: 15}
      md5sum: *utility
      uniq: *utility
      who: *utility
    settings: &settings
      default:
        description: The hybrid's defaults, against two AFL++ instances, one of which has CmpLog.
      control:
        description: The hybrid's own AFL++ settings and channel on both cores, with no engine.
        arms: [afl]
        channel: {afl_control: true}
    baselines: &baselines
      - {arm: afl, setting: default}
      - {arm: afl, setting: control, of: {arm: hybrid}}
    analyses: &analyses [headline, curves, ratios, time_to_target, edges, effort]

  lasting:
    description: Does the lead last for five times as long?
    targets: [libarchive, freetype]
    arms: [afl, hybrid]
    np: [2]
    rounds: 3
    seconds: 300
    settings: *settings
    baselines: *baselines
    analyses: *analyses
