"""The image distortion model on the model's cells: each inked cell of a sketch finds its own place.

For inked cell i with weight w_i, and a picture's cells j at similarity s_ij, the score is

    sum_i w_i log sum_j landing_ij exp(s_ij)

where `landing` is a Gaussian around the cell's expected place. That is a soft form of the paper's best match
within the warp range (Springmann, Al Kabary and Schuldt, 2010, section 4.2.2).
"""

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.grids import outer_cells
from sketchfind.features.learned import CELL_GRID
from sketchfind.kernels.compiled import summing_kernel
from sketchfind.kernels.cores import in_slices
from sketchfind.kernels.products import project
from sketchfind.measures.cells import cell_similarities

_BLOCK = 32  # rows at a time, so that their similarities stay in the cache


def landings(points: Array, spread: float) -> Array:
    """For each point, its share in each cell. `spread` is a standard deviation, as a share of the frame."""
    distances = points[..., None] - (np.arange(CELL_GRID, dtype=np.float32) + 0.5) / CELL_GRID
    axes = np.exp(np.maximum(distances**2 * np.float32(-0.5 / spread**2), -15))  # tiny floats are slow
    axes /= axes.sum(axis=-1, keepdims=True)
    return outer_cells(axes[..., 1, :], axes[..., 0, :])


def template(vectors: Array, weights: Array, landing: Array, elsewhere: float) -> Array:
    """A vector for each of the picture's cells, whose products add up to a linear stand-in for the warped score.

    A picture that resembles a part everywhere says nothing of where that part is, so the share `elsewhere` of
    that likeness is taken off.
    """
    shares = (landing - elsewhere / landing.shape[1]) * weights[:, None]
    placed = project(shares.T, np.ascontiguousarray(vectors.T))
    return np.asarray(placed / (np.sqrt((placed**2).sum()) + 1e-9))


def warped_scores(vectors: Array, weights: Array, landing: Array, records: Array, rows: Array) -> Array:
    """`landing` is inked cells x CELLS x hypotheses, and the result rows x hypotheses."""
    scores = np.empty((len(rows), landing.shape[2]), np.float32)

    def score(part: slice) -> None:
        for start in range(part.start, part.stop, _BLOCK):
            block = slice(start, min(start + _BLOCK, part.stop))
            products, steps = cell_similarities(vectors, records, rows[block])
            odds = np.exp(products * steps[:, None])
            _weighted_sums(np.log(_expected(odds, landing)), weights, scores[block])

    in_slices(score, len(rows), at_least=_BLOCK)
    return scores


@summing_kernel
def _expected(odds: Array, landing: Array) -> Array:
    """Rows x inked cells x hypotheses: sum_j odds[row, i, j] * landing[i, j, hypothesis]."""
    expected = np.zeros((len(odds), len(landing), landing.shape[2]), np.float32)
    for i in range(len(landing)):
        for row in range(len(odds)):
            totals = expected[row, i]
            for first in range(0, CELL_GRID**2, CELL_GRID):
                values, shares = odds[row, i, first:], landing[i, first:]
                for hypothesis in range(len(totals)):
                    total = totals[hypothesis]
                    for j in range(CELL_GRID):
                        total += values[j] * shares[j, hypothesis]
                    totals[hypothesis] = total
    return expected


@summing_kernel
def _weighted_sums(values: Array, weights: Array, sums: Array) -> None:
    sums[:] = 0
    for row in range(len(values)):
        for i in range(len(weights)):
            for hypothesis in range(values.shape[2]):
                sums[row, hypothesis] += weights[i] * values[row, i, hypothesis]
