"""The live channel into AFL++. Its other end is `native/afl/`."""
