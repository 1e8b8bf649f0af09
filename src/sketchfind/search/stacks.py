"""Which pictures make one stack: bursts, copies, edits, RAW twins, Live Photos, clips and documents.

Stacks belong to the library and not to a query, so every page of a list agrees on them.
"""

import threading
from functools import partial

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features import colour, outline
from sketchfind.features.feature import Feature
from sketchfind.kernels.compiled import kernel
from sketchfind.measures import likeness
from sketchfind.search.catalogue import Catalogue
from sketchfind.store import relatives
from sketchfind.store.snapshot import Snapshot

# Chosen on the tuning simulation of benchmarks/stacks.py, just above the likest distinct pictures.
_ALIKE = 0.65
_ALIKE_WITH_MODEL = 0.57  # for a mix with the model's cells, which tell framed pictures apart
_CELLS_SHARE = 0.4
_BURST_ALLOWANCE = 0.12  # shots that follow each other need be less alike
_BURST_SECONDS = 3  # someone who photographs page after page is slower
_DAY = 24 * 60 * 60
_LARGEST = 200  # or a time-lapse would become one stack, link by link


def twin_labels(catalogue: Catalogue) -> Array:
    """By row, a number that it shares with its RAW or JPEG twin."""

    def compute() -> Array:
        labels = np.arange(len(catalogue.keys()))
        _join(labels, len(labels), *relatives.raw_twins(catalogue.connection))
        return labels

    return catalogue.snapshot.listed("twins", compute)


class Stacker:
    """Keeps what it has measured from one snapshot to the next, so that a change costs only its new pictures."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._forget(())

    def _forget(self, columns: tuple[str, ...]) -> None:
        self._columns, self._cells_file = columns, ""
        self._signatures = np.empty((0, likeness.SIGNATURE_WORDS), np.uint64)
        self._partners = np.empty((0, likeness.NEAREST + 1), np.int64)
        self._likeness = np.empty(self._partners.shape, np.float32)
        self._cells = self._likeness.copy()

    def labels(self, catalogue: Catalogue, cells: Feature) -> Array:
        """By row, a number that it shares with the rest of its stack."""
        with self._lock:
            return catalogue.snapshot.derived("stacks", partial(self._labels, catalogue, cells))

    def _labels(self, catalogue: Catalogue, cells: Feature) -> Array:
        listed, connection = catalogue.snapshot.listed, catalogue.connection
        labels = twin_labels(catalogue).copy()
        pieces, first_pieces = listed("pieces", partial(relatives.pages_and_moments, connection))
        # Clips and documents stay out of this, or one black frame or blank page would join them all.
        is_single = np.ones(len(labels), bool)
        is_single[pieces] = is_single[catalogue.snapshot.parts] = False
        these, those = self._alike(catalogue, cells)
        single = is_single[these] & is_single[those]
        _join(labels, _LARGEST, these[single], those[single])
        _join(labels, len(labels), pieces, first_pieces)
        _join(labels, len(labels), *listed("live photos", partial(relatives.live_photos, connection)))
        return labels

    def _alike(self, catalogue: Catalogue, cells: Feature) -> tuple[Array, Array]:
        """Pairs of rows. Each row is compared with its nearest earlier ones, and with the shot before it."""
        snapshot = catalogue.snapshot
        outlines, colours = snapshot.column(outline.FEATURE), snapshot.column(colour.FEATURE)
        if not (count := min(len(outlines), len(colours))):
            return np.empty(0, np.int64), np.empty(0, np.int64)
        self._grow(snapshot, count)
        partners, plain, learned = self._partners[:count], self._likeness[:count], self._cells[:count]
        before = snapshot.listed("shots before", partial(_shots_before, catalogue))[:count]
        before = np.where(before < count, before, -1)
        changed = partners[:, -1] != before
        partners[:, -1] = before
        plain[changed, -1] = learned[changed, -1] = np.nan

        rows, slots = _true_places(np.isnan(plain) & (partners >= 0))
        plain[rows, slots] = likeness.likeness(outlines, colours, rows, partners[rows, slots])
        if analysed := len(records := snapshot.column(cells)):
            if self._cells_file != snapshot.file_of(cells):
                self._cells_file = snapshot.file_of(cells)
                self._cells.fill(np.nan)
            rows, slots = _true_places(
                (np.isnan(learned) & (partners >= 0) & (partners < analysed))[:analysed]
            )
            learned[rows, slots] = likeness.cell_agreement(records, rows, partners[rows, slots])

        mixed = (1 - _CELLS_SHARE) * plain + _CELLS_SHARE * learned
        margin = np.where(np.isnan(mixed), plain - _ALIKE, mixed - _ALIKE_WITH_MODEL)
        margin[:, -1] += _BURST_ALLOWANCE
        rows, slots = _true_places(margin >= 0)
        return rows, partners[rows, slots]

    def _grow(self, snapshot: Snapshot, count: int) -> None:
        columns = snapshot.file_of(outline.FEATURE), snapshot.file_of(colour.FEATURE)
        if columns != self._columns:
            self._forget(columns)
        if (known := len(self._signatures)) >= count:
            return
        new = (snapshot.column(feature)[known:count] for feature in (outline.FEATURE, colour.FEATURE))
        signatures = np.r_[self._signatures, likeness.signatures(*new)]
        partners = np.c_[likeness.nearest_earlier(signatures, known), np.full(count - known, -1)]
        unknown = np.full(partners.shape, np.nan, np.float32)
        self._signatures, self._partners = signatures, np.r_[self._partners, partners]
        self._likeness, self._cells = np.r_[self._likeness, unknown], np.r_[self._cells, unknown]


def _true_places(table: Array) -> tuple[Array, Array]:
    """Rows and columns. Those of `np.nonzero` are strided, for which each kernel would be compiled a second time."""
    return np.divmod(np.flatnonzero(table), table.shape[1])


def _shots_before(catalogue: Catalogue) -> Array:
    """For each row, the one taken a moment before it, or -1. A guess or a bare day says nothing of that."""
    dates = catalogue.all_dates()
    known = np.flatnonzero(~dates.guessed & (dates.seconds % _DAY > 0))
    known = known[np.argsort(dates.seconds[known], kind="stable")]
    rows = dates.rows[known]
    follows = (np.diff(dates.seconds[known]) <= _BURST_SECONDS) & (rows[1:] != rows[:-1])
    before = np.full(len(catalogue.keys()), -1)
    before[rows[1:][follows]] = rows[:-1][follows]
    return before


@kernel
def _join(labels: Array, largest: int, these: Array, those: Array) -> None:
    """Union-find, in place: give each pair one label, the lowest row of its group, unless that grows too large."""
    sizes = np.bincount(labels)
    for pair in range(len(these)):
        this, that = these[pair], those[pair]
        while labels[this] != this:
            this = labels[this]
        while labels[that] != that:
            that = labels[that]
        low, high = min(this, that), max(this, that)
        if low != high and sizes[low] + sizes[high] <= largest:
            labels[high] = low
            sizes[low] += sizes[high]
    for row in range(len(labels)):
        labels[row] = labels[labels[row]]
