# The full study. README.md in this folder explains every key.
name: full
