"""The terms of the default method. Scoring, the cascade, fitting, the ablation and the cluster all walk this list."""

from sketchfind.methods.auto.term import Term
from sketchfind.methods.auto.terms import areas, cells, examples, gist, labels, outline, prior, words

TERMS: list[type[Term]] = [
    prior.Prior,
    outline.RoughOutline,
    outline.ExactOutline,
    cells.CoarseCells,
    cells.RoughCells,
    cells.WarpedCells,
    cells.RoughRegions,
    cells.WarpedRegions,
    gist.SketchEmbedding,
    gist.Concepts,
    labels.LabelWords,
    labels.CoarseLabels,
    labels.RoughLabels,
    labels.LabelBoxes,
    areas.Paint,
    areas.Emptiness,
    words.Words,
    words.UnwantedWords,
    examples.Examples,
    examples.Copies,
    examples.UnwantedExamples,
]
