"""The kinds of chart that several analyses draw."""
