"""Machine-level helpers that kernels need and Numba lacks. LLVM maps them onto any processor."""

from typing import Any

import numpy as np
from numba.extending import intrinsic

from sketchfind.arrays import Array
from sketchfind.compiled import kernel

_CACHE_LINE = 64


def _popcount(_typing_context: Any, word: Any) -> Any:
    return word(word), lambda _context, builder, _signature, values: builder.ctpop(values[0])


popcount = intrinsic(_popcount)
"""The number of set bits in an integer, as the same type. For use inside kernels."""


@kernel
def aligned_bytes(height: int, width: int) -> Array:
    """Zeros that start on a cache line: a wide vector load that straddles two costs double."""
    memory = np.zeros(height * width + _CACHE_LINE, np.uint8)
    start = -np.int64(memory.ctypes.data) % _CACHE_LINE
    return memory[start : start + height * width].reshape(height, width)
