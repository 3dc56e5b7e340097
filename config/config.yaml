# The full study. README.md in this folder explains every key.
name: full
run: [coverage, faults]

studies:
  coverage:
    description: >-
      Does concolic execution buy coverage that AFL++ with CmpLog would not get from the same cores?
      Every arm has np hardware threads, apart from the serial arm, which has one.
    targets: [png, xml, libarchive, sqlite, pcre2, freetype, base64, md5sum, uniq, who]
    arms: [afl, hybrid, concolic, serial]
    np: [2, 8, 32]
    rounds: 20
    seconds: 300
    source_coverage: true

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
