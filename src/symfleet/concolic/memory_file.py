"""A file that lives in memory and has no name."""

import ctypes
import os

_CLOSE_ON_EXEC = 1
_libc = ctypes.CDLL(None, use_errno=True)


def memory_file(label: bytes) -> int:
    """Its descriptor. conda-forge's Python is built for so old a glibc that it has no `os.memfd_create`."""
    if (descriptor := int(_libc.memfd_create(label, _CLOSE_ON_EXEC))) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return descriptor
