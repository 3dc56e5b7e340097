# Every study on two cores: enough to see each table and figure, and far too little to conclude from.
name: small
max_interference: 0.5
rounds: 2
seconds: 8

studies:
  coverage:
    targets: [png, libarchive]
    np: [2]
  scaling:
    targets: [libarchive, base64]
    np: [1, 2]
    baselines: [{np: 1}]
  profile: {targets: [libarchive], np: [2]}
  ablation: {targets: [libarchive], np: [2]}
  ceilings: {targets: [png, base64], arms: [hybrid], np: [2]}
  allocation: {targets: [libarchive], np: [2]}
  value_domains: {targets: [pcre2], np: [2]}
  faults: {targets: [base64], np: [2]}
