"""Machine-level helpers that kernels need and Numba lacks. LLVM maps them onto any processor."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from sketchfind.arrays import Array
from sketchfind.kernels.compiled import kernel

_CACHE_LINE = 64


def _popcount(_typing_context: Any, word: Any) -> Any:
    return word(word), lambda _context, builder, _signature, values: builder.ctpop(values[0])


popcount = intrinsic(_popcount)
"""The number of set bits in an integer, as the same type. For use inside kernels."""


def _prefetch(_typing_context: Any, address: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> None:
        pointer = ir.IntType(8).as_pointer()
        number = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, into_every_cache, as_data = number(0), number(3), number(1)
        builder.call(function, [builder.inttoptr(values[0], pointer), for_reading, into_every_cache, as_data])

    return types.void(address), generate


_prefetch_line = intrinsic(_prefetch)


@kernel
def prefetch(record: Array) -> None:
    """Start loading a record. The processor's own look-ahead stops at each page, and cannot guess scattered rows."""
    for offset in range(0, record.nbytes, _CACHE_LINE):
        _prefetch_line(np.int64(record.ctypes.data) + offset)


@kernel
def aligned_bytes(height: int, width: int) -> Array:
    """Zeros that start on a cache line: a wide vector load that straddles two costs double."""
    memory = np.zeros(height * width + _CACHE_LINE, np.uint8)
    start = -np.int64(memory.ctypes.data) % _CACHE_LINE
    return memory[start : start + height * width].reshape(height, width)
