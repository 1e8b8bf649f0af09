"""The mean and standard deviation of a small sample. NumPy's own take several passes, each slow on few columns."""

import numpy as np

from sketchfind.arrays import Array
from sketchfind.kernels.compiled import kernel


def mean_and_deviation(sample: Array) -> tuple[Array, Array]:
    """Of each column, in float32."""
    means, deviations = _moments(np.ascontiguousarray(sample, np.float32))
    return means, deviations


@kernel
def _moments(sample: Array) -> Array:
    count, width = sample.shape
    sums, squares = np.zeros(width), np.zeros(width)
    for row in range(count):
        for column in range(width):
            value = np.float64(sample[row, column])
            sums[column] += value
            squares[column] += value * value
    means = sums / count
    return np.stack((means, np.sqrt(np.maximum(squares / count - means**2, 0)))).astype(np.float32)
