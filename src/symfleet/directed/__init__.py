"""Directed mode: how far a run is from the functions and lines that the user names."""
