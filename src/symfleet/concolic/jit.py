"""How kernels are compiled, and the word that they compute with."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache

from symfleet.concolic.warm import KERNEL_CACHE

Function = TypeVar("Function", bound=Callable[..., Any])

Word: TypeAlias = Any
"""An unsigned 64-bit integer. Numba makes a mixed sum signed, so constants beside a word are words too."""
Record: TypeAlias = Any
"""One element of a structured array. A kernel gets it by reference."""

word: Callable[[Any], Word] = np.uint64
integer: Callable[[Any], int] = np.int64  # type: ignore[assignment]
ZERO, ONE, ALL = word(0), word(1), word(2**64 - 1)


class _QuickCache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba's own first imports all that it needs to compile, a third of a worker's start-up."""
        return self._load_overload(signature, context)


def kernel(function: Function) -> Function:
    """Kernels allocate nothing, so they can do without reference counts."""
    compiled = numba.njit(error_model="numpy", no_cfunc_wrapper=True, _nrt=False)(function)
    users_cache, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(KERNEL_CACHE)
    compiled._cache = _QuickCache(function)
    numba.config.CACHE_DIR = users_cache
    return cast(Function, compiled)
