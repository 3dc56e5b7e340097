"""Large records in mapped memory, which kernels take as a single pointer."""

import mmap
from typing import Any

import numpy as np


class _Mapped(np.void):  # type: ignore[misc]
    @property
    def data(self) -> Any:
        """Numba asks for this at each call, and NumPy's own spends 0.1 ms on describing the fields."""
        return self.base.base  # type: ignore[attr-defined]


def mapped_record(dtype: np.dtype[np.void], fd: int = -1) -> Any:
    """Zeros, or the content of the file. `np.zeros` would touch far more, since it asks for huge pages."""
    memory = mmap.mmap(fd, dtype.itemsize, flags=mmap.MAP_PRIVATE if fd < 0 else mmap.MAP_SHARED)
    return np.frombuffer(memory, np.dtype((_Mapped, dtype)))[0]
