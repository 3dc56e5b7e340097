format: 1
packages: [../_shared/coreutils.yaml]
program: src/base64
arguments: [-d, "@@"]
environment: {LC_ALL: C, TZ: UTC0}
options:
  faults:
    none: {}
    planted: {patches: [../_shared/planted-faults.patch], proofs: proofs}
  confinement:
    landlock: {confine: true}
    none: {}
  harness:
    program: {}
    roundtrip: {program: null, harness: [roundtrip.c], arguments: ["@@"], confine: false}
