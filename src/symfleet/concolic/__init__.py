"""Trace an input, choose branches, and solve for inputs that take them the other way."""
