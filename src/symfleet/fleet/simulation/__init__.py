"""The real master and worker state machines, on a simulated clock, network and disk."""
