format: 1
sources: [lone.c]
arguments: []
