"""Matrix products on the calling thread.

BLAS would start threads of its own, which spin against ours and the model's, and its rounding depends on a
row's neighbours. These sums are the same for a row wherever it stands.
"""

import numpy as np

from sketchfind.arrays import Array
from sketchfind.kernels.compiled import summing_kernel
from sketchfind.kernels.cores import in_slices
from sketchfind.kernels.intrinsics import prefetch

_THREAD_WORK = 3_000_000  # products, below which a second thread only costs time


def project(vectors: Array, basis: Array) -> Array:
    """`vectors @ basis.T` in float32."""
    flat = np.ascontiguousarray(vectors, np.float32).reshape(-1, basis.shape[1])
    result = np.empty((len(basis), len(flat)), np.float32)
    _products(basis, np.arange(len(basis)), flat, result)  # the basis is the larger, so it is read only once
    return np.ascontiguousarray(result.T).reshape(*vectors.shape[:-1], len(basis))


def scan_products(records: Array, rows: Array, queries: Array) -> Array:
    """`records[rows] @ queries.T` on all cores, as rows x queries: int32 for int16 queries, else float32."""
    flat = records.reshape(len(records), queries.shape[1])
    result = np.empty((len(rows), len(queries)), np.int32 if queries.dtype == np.int16 else np.float32)
    in_slices(
        lambda part: _products(flat, rows[part], queries, result[part]),
        len(rows),
        at_least=1 + _THREAD_WORK // queries.size,
    )
    return result


@summing_kernel
def _products(records: Array, rows: Array, queries: Array, result: Array) -> None:
    number = result.dtype.type
    last = len(rows) - 1
    for first in range(0, len(rows), 4):  # four rows share each load of a query
        second, third, fourth = min(first + 1, last), min(first + 2, last), min(first + 3, last)
        a, b, c, d = records[rows[first]], records[rows[second]], records[rows[third]], records[rows[fourth]]
        for coming in range(first + 8, min(first + 12, last)):
            prefetch(records[rows[coming]])
        for q in range(len(queries)):
            query = queries[q]
            sum_a = sum_b = sum_c = sum_d = number(0)
            for i in range(len(query)):
                value = number(query[i])
                sum_a, sum_b = number(sum_a + value * number(a[i])), number(sum_b + value * number(b[i]))
                sum_c, sum_d = number(sum_c + value * number(c[i])), number(sum_d + value * number(d[i]))
            result[first, q], result[second, q] = sum_a, sum_b
            result[third, q], result[fourth, q] = sum_c, sum_d
