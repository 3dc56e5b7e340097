"""Empirical value domains: the few values seen at a comparison, tried before the full formula.

Only `rung`, and `client` and `lifecycle` through it, import Numba.
"""
