"""From a target's folder to its checked binaries: plan, fetch, configure, compile, link, check."""
