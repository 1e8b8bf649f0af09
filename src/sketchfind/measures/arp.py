"""ARP's distance on raw edge counts, as the sketch paper has it."""

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.arp import Grid, counts_of
from sketchfind.kernels.compiled import summing_kernel
from sketchfind.measures.scanning import scan_rows


def raw_distances(
    records: Array, rows: Array, queries: Array, weights: Array, offsets: Array, grid: Grid, rotation: bool
) -> Array:
    """For each row, the least over q of the weighted mean difference between counts, in edge pixels.

    `queries` and `weights` are laid out as descriptors, and `offsets[q]` is where the row's own starts. With
    `rotation`, the magnitudes of each ring's Fourier transform are compared, over the number of sectors.
    """
    counts = counts_of(np.arange(256), grid).astype(np.float32)
    ours = counts[queries[:, : grid.partitions]]
    basis = np.fft.rfft(np.eye(grid.angular)).T / grid.angular
    if rotation:
        ours = np.abs(ours.reshape(len(ours), grid.radial, -1) @ basis.T).reshape(len(ours), -1)
    weights = weights[:, grid.partitions :] if rotation else weights[:, : grid.partitions]
    tables = ours, weights / weights.sum(axis=1, keepdims=True), counts, basis.real, basis.imag
    query = (np.ascontiguousarray(each, np.float32) for each in tables)
    return scan_rows(_scan, records.reshape(len(records), -1), rows, offsets, grid.radial, rotation, *query)


@summing_kernel
def _scan(
    records: Array,
    rows: Array,
    least: Array,
    offsets: Array,
    rings: int,
    rotation: bool,
    queries: Array,
    weights: Array,
    counts: Array,
    cosines: Array,
    sines: Array,
) -> None:
    frequencies, sectors = cosines.shape
    partitions = np.empty(rings * sectors, np.float32)
    spectra = np.empty(rings * frequencies, np.float32)
    theirs = spectra if rotation else partitions
    for index in range(len(rows)):
        least[index] = np.inf
        for q in range(len(queries)):
            roots = records[rows[index], offsets[q] :]
            for i in range(len(partitions)):
                partitions[i] = counts[roots[i]]
            for ring in range(rings if rotation else 0):
                for frequency in range(frequencies):
                    real = imaginary = np.float32(0)
                    for sector in range(sectors):
                        real += cosines[frequency, sector] * partitions[ring * sectors + sector]
                        imaginary += sines[frequency, sector] * partitions[ring * sectors + sector]
                    spectra[ring * frequencies + frequency] = np.sqrt(real * real + imaginary * imaginary)
            total = np.float32(0)
            for i in range(len(theirs)):
                total += weights[q, i] * abs(queries[q, i] - theirs[i])
            least[index] = min(least[index], total)
