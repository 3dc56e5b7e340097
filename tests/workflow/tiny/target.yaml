format: 1
harness: [harness.c]
options:
  faults:
    none: {}
    planted: {flags: [-DFAULTS], proofs: proofs}
