"""Makes a study from an index."""

import secrets
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from sketchfind.errors import InputError
from sketchfind.files.paths import absolute
from sketchfind.files.spreadsheets import write_csv
from sketchfind.library import Library
from sketchfind.methods.registry import method_named
from sketchfind.search.engine import Engine
from sketchfind.search.ranking import scrambled
from sketchfind.store.conditions import Condition
from sketchfind.study.candidates import TOP, Candidates, checked_measures
from sketchfind.study.database import write_database
from sketchfind.study.design import Design, Kind
from sketchfind.study.plates import make_plates
from sketchfind.study.records import Picture, TopTen
from sketchfind.study.store import PICTURE_LIST, PICTURES, plain_errors

Progress = Callable[[str, int, int], object]


def create_study(
    folder: Path,
    library: Library,
    design: Design,
    *,
    targets: Sequence[Path] = (),
    progress: Progress = lambda *_: None,
) -> None:
    """`targets` replace the random choice of queries or targets. A failure leaves no folder behind."""
    if any(absolute(folder).is_relative_to(root.path) for root in library.info().roots):
        raise InputError(f"{folder} is in an indexed folder, where its copies would be indexed too")
    with plain_errors(folder):
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} exists already: name a new folder for the study")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".study-", dir=folder.parent) as scratch:
            (draft := Path(scratch) / "study").mkdir(mode=0o700)
            _fill(draft, library, design, targets, progress)
            if folder.exists():
                folder.rmdir()
            draft.rename(folder)


def _fill(
    folder: Path, library: Library, design: Design, targets: Sequence[Path], progress: Progress
) -> None:
    with library.engine() as engine:
        condition = engine.query(filter=design.filter).condition
        pool = _shuffled_pool(engine, condition, design)
        queries = _target_rows(engine, targets, pool) or pool[: design.queries or design.trials]
        entries = engine.entries(queries, condition)
        shown = set(queries)
        top_tens = list[TopTen]()
        warnings = list[str]()
        if design.kind == Kind.PREFERENCE:
            design = replace(design, measures=checked_measures(design.measures))
            candidates = Candidates(engine, design)
            for done, row in enumerate(queries):
                progress("Searching", done, len(queries))
                candidates.add(row, entries[row][0].id)
            top_tens = candidates.top_tens
            warnings = candidates.warnings()
            shown.update(row for each in top_tens for row in each.pictures)
        else:
            design = replace(design, measures=(), trials=min(design.trials, len(queries)))
            if design.live_method:
                if "sketch" not in method_named(design.live_method).parts_used():
                    raise InputError(f"{design.live_method} cannot search by a sketch")
                shown.update([row for row in pool if row not in shown][: max(design.gallery - len(shown), 0)])
            if design.keywords and (untagged := sum(not entries[row][0].tags for row in queries)):
                warnings.append(f"{untagged} of {len(queries)} targets have no tags to choose from")
        # In the pool's order, which has nothing to do with any measure.
        numbers = {row: number for number, row in enumerate(row for row in pool if row in shown)}
        pictures = _copy_pictures(folder, engine, list(numbers), condition, progress)
    write_database(
        folder,
        design,
        index=library.path,
        pictures=pictures,
        queries=[numbers[row] for row in queries],
        top_tens=(
            each._replace(query=numbers[each.query], pictures=[numbers[row] for row in each.pictures])
            for each in top_tens
        ),
        plates=make_plates(np.random.default_rng()) if design.kind == Kind.PREFERENCE else [],
        tags={numbers[row]: entries[row][0].tags for row in queries if design.keywords},
        warnings=warnings,
    )


def _shuffled_pool(engine: Engine, condition: Condition | None, design: Design) -> list[int]:
    """The rows that pass the filter, in an order that depends only on the seed and their content."""
    rows = engine.rows_meeting(condition)
    needed = TOP + 1 if design.kind == Kind.PREFERENCE else 1
    if len(rows) < needed:
        source = "the filter leaves" if condition else "the index has"
        raise InputError(f"{source} {len(rows)} distinct pictures, and this study needs at least {needed}")
    return list(rows[np.argsort(scrambled(engine.keys(rows), design.seed))].tolist())


def _target_rows(engine: Engine, targets: Sequence[Path], pool: list[int]) -> list[int]:
    rows = []
    allowed = set(pool)
    for path in targets:
        if not (own := engine.rows_of_path(path)):
            raise InputError(f"{path} is not in the index")
        if not (passing := allowed.intersection(own)):
            raise InputError(f"{path} does not pass the filter")
        rows.append(min(passing))
    return list(dict.fromkeys(rows))


def _copy_pictures(
    folder: Path, engine: Engine, rows: list[int], condition: Condition | None, progress: Progress
) -> list[Picture]:
    """The copies are the index's thumbnails, which hold pixels and nothing else."""
    (folder / PICTURES).mkdir()
    entries = engine.entries(rows, condition)
    pictures = list[Picture]()
    for row in rows:
        progress("Copying", len(pictures), len(rows))
        picture = Picture(f"{secrets.token_hex(12)}.jpg", entries[row][0].id, entries[row][0].path)
        (folder / PICTURES / picture.name).write_bytes(engine.thumbnail(row))
        pictures.append(picture)
    listed = sorted((str(each.path), f"{PICTURES}/{each.name}") for each in pictures)
    write_csv(folder / PICTURE_LIST, ["original", "copy"], listed)
    return pictures
