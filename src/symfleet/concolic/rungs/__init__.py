"""The ladder. Each goal leaves at the first rung that solves it."""
