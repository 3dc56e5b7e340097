"""Parallel concolic execution beside AFL++."""
