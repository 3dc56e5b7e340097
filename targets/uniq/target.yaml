format: 1
packages: [../_shared/coreutils.yaml]
program: src/uniq
arguments: ["@@"]
environment: {LC_ALL: C, TZ: UTC0}
options:
  faults:
    none: {}
    planted: {patches: [../_shared/planted-faults.patch], proofs: proofs}
  confinement:
    landlock: {confine: true}
    none: {}
