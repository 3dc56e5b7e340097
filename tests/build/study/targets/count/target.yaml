format: 1
packages: [{name: count, source: tree, system: make}]
program: count
arguments: []
options:
  faults:
    none: {}
    planted: {patches: [fault.patch], proofs: proofs}
