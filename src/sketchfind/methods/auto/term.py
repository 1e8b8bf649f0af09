"""What a term of the default method declares and does."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import ClassVar

import numpy as np

from sketchfind.arrays import Array
from sketchfind.kernels.moments import mean_and_deviation
from sketchfind.measures.layouts import Layouts
from sketchfind.methods.auto.clues import Clues

Columns = Mapping[str, Array]

_TYPICAL_COUNTS_AS = 16  # sample pictures
_KNEE = 3.0  # the standard score at which `Diminishing` bends; the tuning files like 2 to 4 equally
_LEAST_DEVIATION = 0.4  # of the typical one, for a library whose pictures are all alike


class Stage(StrEnum):
    """The cascade's stages. Each has its own *hypotheses* of where the sketch lies."""

    COARSE = "coarse"
    """Every picture, with all layouts as one."""
    ROUGH = "rough"
    """The candidates, with each family of layouts."""
    EXACT = "exact"
    """The shortlist, with each layout."""

    def hypotheses(self, layouts: Layouts) -> Array:
        """Hypotheses x layouts: the share of each layout in each."""
        if self is Stage.EXACT:
            return np.eye(len(layouts.family), dtype=np.float32)
        return layouts.by_family() if self is Stage.ROUGH else layouts.as_one()

    def blended(self, layouts: Layouts, values: Array) -> Array:
        """From a first axis of layouts to one of hypotheses. Not by BLAS, whose threads would hold up the model."""
        return values if self is Stage.EXACT else np.einsum("hl,l...->h...", self.hypotheses(layouts), values)


class ZScore:
    """Turns one kind of raw score into standard ones, by how it spreads over the library's fixed sample."""

    def __init__(self, sample: Array, typical: float | None, pictures: int | None = None) -> None:
        """`sample` is rows x hypotheses. The `typical` deviation is blended in: five pictures say little of one."""
        self._mean, deviation = mean_and_deviation(sample)
        self.deviation = float(deviation.mean())
        typical = typical or self.deviation + 1e-9
        own = 1 - _TYPICAL_COUNTS_AS / ((pictures or len(sample)) + _TYPICAL_COUNTS_AS)
        blended = np.sqrt(own * deviation**2 + (1 - own) * typical**2)
        self._factor = (1 / np.maximum(blended, _LEAST_DEVIATION * typical)).astype(np.float32)

    def __call__(self, raw: Array) -> Array:
        """In place: at a million pictures, fresh arrays would cost as much as the scan."""
        raw -= self._mean
        raw *= self._factor
        return raw


class Term:
    """One kind of evidence. It keeps only arrays, so that it can be pickled and sent to a cluster's workers."""

    reads: ClassVar[str]
    """The part of the query, as `Clues.parts` names it."""
    needs: ClassVar[tuple[str, ...]] = ()
    """The features, as `Clues.features` names them."""
    stages: ClassVar[tuple[Stage, ...]] = tuple(Stage)
    channels: ClassVar[dict[str, float]]
    """A name for each array that `evidence` gives, with the weight that it keeps unless the fit knows better."""
    sample_size: ClassVar[int] = 512
    shortlist: ClassVar[int] = 160
    """The least number of pictures that the last stage must see."""

    fair_and_good: tuple[float, float] | None = None
    """The raw scores from which a hit is a fair fit and a good one, where the model itself can tell."""

    def __init__(self, clues: Clues, stage: Stage) -> None:
        self.z_scores: list[ZScore] = []

    def raw(self, columns: Columns, rows: Array) -> Sequence[Array]:
        """Float32 scores, each rows x the stage's hypotheses, or rows x 1 if no layout changes it."""
        raise NotImplementedError

    def calibrate(self, sample: Sequence[Array], typical: Sequence[float]) -> None:
        """Learn what is usual from the `raw` scores of a sample, and from their deviations in other libraries."""
        self.z_scores = [ZScore(each, typical[at] if typical else None) for at, each in enumerate(sample)]

    def evidence(self, raw: Sequence[Array]) -> Sequence[Array]:
        """One array for each channel. It may overwrite `raw`."""
        return [z_score(each) for z_score, each in zip(self.z_scores, raw, strict=True)]


class Diminishing(Term):
    """Each further deviation counts less at the last stage.

    The model finds a typical picture of a thing very like any sketch of it, and that must not outweigh the rest.
    """

    def __init__(self, clues: Clues, stage: Stage) -> None:
        super().__init__(clues, stage)
        self._is_last = stage is Stage.EXACT

    def evidence(self, raw: Sequence[Array]) -> Sequence[Array]:
        scores = super().evidence(raw)
        return [_KNEE * np.arcsinh(each / _KNEE) for each in scores] if self._is_last else scores
