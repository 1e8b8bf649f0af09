"""One call from queries to figures, whatever their parts and their kind of answer."""

from collections.abc import Sequence

from sketchfind.errors import InputError
from sketchfind.evaluation.classes import sweep_classes
from sketchfind.evaluation.known_item import sweep_known_items
from sketchfind.evaluation.results import Evaluation
from sketchfind.evaluation.sweep import Step
from sketchfind.evaluation.topics import Source, read_topics
from sketchfind.library import Library
from sketchfind.search.method import Method


def evaluate(
    library: Library,
    queries: Source,
    methods: Method | str | Sequence[Method | str] = "auto",
    *,
    parts: Sequence[str] = (),
    columns: Sequence[str] = (),
    classes: Source | None = None,
    cutoff: int | None = None,
    strokes: Sequence[int] = (),
    depth: int = 0,
    step: Step = lambda *_: None,
) -> Evaluation:
    """Measure how well each method finds the queries' known answers, and compare the others with the first.

    `queries` is a CSV file, a JSON Lines file or a list of dictionaries. Each has any of `sketch`, `like`,
    `unlike`, `words`, `filter` and `weights`, and a `photo` or a `class`. In a file, `words` and `filter` beside a
    sketch or an example are used only if `columns` names them. `parts` names exactly what to search with.

    `classes` has `file,class` rows; without it, a picture's classes are its tags and the name of its folder.
    `cutoff` is NMRR's K for a photo, by default the number of pictures. `strokes` are percentages: each sketch is
    also searched with only that share of its strokes. `depth` hits of each query are kept, for `write_outputs`.
    """
    topics = read_topics(queries, parts, columns)
    settings = [methods] if isinstance(methods, Method | str) else methods
    if topics.answer == "class":
        if cutoff is not None or strokes:
            raise InputError("a cutoff and shares of the strokes are for queries of a photo, not of a class")
        return Evaluation(sweep_classes(library, topics, settings, classes=classes, depth=depth, step=step))
    if classes is not None:
        raise InputError(f'{topics} has a "photo" column, so it has no use for classes')
    return Evaluation(
        sweep_known_items(library, topics, settings, cutoff=cutoff, strokes=strokes, depth=depth, step=step)
    )
