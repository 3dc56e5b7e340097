format: 1
packages: [{name: show, source: tree, system: autotools}]
program: show
confine: true
