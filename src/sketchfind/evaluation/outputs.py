"""Writes a sweep to a folder: the report, per-query tables, TREC files and the settings."""

import json
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from sketchfind.errors import InputError
from sketchfind.evaluation import analysis, metrics
from sketchfind.evaluation.classes import FIGURES, ClassSweep
from sketchfind.evaluation.known_item import KnownItemSweep, listed
from sketchfind.evaluation.report import write_class_report, write_known_item_report
from sketchfind.evaluation.settings import describe, method_name
from sketchfind.evaluation.sweep import Sweep
from sketchfind.evaluation.topics import ON_REQUEST
from sketchfind.files.spreadsheets import write_csv
from sketchfind.files.writing import file_stem, writing_into
from sketchfind.library import Library

REPORT = "report.html"
_RANKS, _ORACLE, _PICTURES = "ranks.csv", "oracle.csv", "pictures.csv"
_TIMES, _STROKES, _SETTINGS = "times.csv", "strokes.csv", "settings.json"
_TABLES = (_RANKS, _ORACLE, _PICTURES, _TIMES, _STROKES)


def prepare_folder(folder: Path, table: Path | None) -> None:
    """Call this before a long sweep, to learn early that its results could not be written."""
    with writing_into(folder):
        if table and any(table.resolve() == (folder / name).resolve() for name in _TABLES):
            raise InputError(f"the results would overwrite {table}: name another folder")


def write_outputs(library: Library, sweep: KnownItemSweep | ClassSweep, folder: Path) -> None:
    """Replaces the results of any earlier evaluation in the folder."""
    if not sweep.depth:
        raise InputError("this sweep kept no hits to write: give it a depth of at least 1")
    prepare_folder(folder := Path(folder), sweep.topics.file)
    with writing_into(folder):
        _remove_earlier(folder)
        _write_trec(sweep, folder)
        (folder / _SETTINGS).write_text(json.dumps(_settings(sweep), indent=1), encoding="utf-8")
        _write_times(sweep, folder / _TIMES)
        if isinstance(sweep, KnownItemSweep):
            _write_ranks(sweep, folder / _RANKS)
            _write_oracle(sweep, folder / _ORACLE)
            _write_strokes(sweep, folder / _STROKES)
            write_known_item_report(library, sweep, folder / REPORT)
        else:
            _write_class_figures(sweep, folder / _RANKS)
            write_class_report(library, sweep, folder / REPORT)


def _remove_earlier(folder: Path) -> None:
    """Old runs would be scored against the new judgements. Only those that the old settings name are ours."""
    with suppress(
        FileNotFoundError, ValueError, LookupError, TypeError, AttributeError
    ):  # no settings of ours
        settings = json.loads((folder / _SETTINGS).read_bytes())["settings"]
        for name in *_TABLES, *{_run_file(each["setting"].split()[0]) for each in settings}:
            (folder / name).unlink(missing_ok=True)


def _run_file(method: str) -> str:
    return f"run-{file_stem(method)}.txt"


def _settings(sweep: KnownItemSweep | ClassSweep) -> dict[str, Any]:
    general = {
        "sketchfind": version("sketchfind"),
        "table": str(sweep.topics),
        "parts": sweep.topics.parts,
        "queries": len(sweep.rows),
        "pictures": sweep.pictures,
        "depth": sweep.depth,
        "coverage": sweep.coverage,
        "warnings": sweep.warnings,
    }
    if isinstance(sweep, KnownItemSweep):
        resampling = {"resamples": metrics.RESAMPLES, "resampling_seed": metrics.RESAMPLING_SEED}
        columns = [part for part in sweep.topics.parts if part in ON_REQUEST]
        general |= {"columns": columns, "cutoff": sweep.cutoff} | resampling
    settings = [
        {"setting": describe(each), "method": each.name, "options": vars(each), "fixed": place in sweep.fixed}
        for place, each in enumerate(sweep.settings)
    ]
    return general | {"settings": settings}


def _given(sweep: Sweep) -> list[str]:
    """The columns of the query that each table repeats: its first part, its answer, and its other parts."""
    first, *others = sweep.topics.parts
    return [first, sweep.topics.answer, *others]


def _write_times(sweep: Sweep, path: Path) -> None:
    """Apart from the ranks, which are the same in every run."""
    names = [describe(each) for each in sweep.settings]
    lines = (
        (line, name, round(1000 * seconds, 3))
        for line, by_setting in sorted(sweep.seconds.items())
        for name, seconds in zip(names, by_setting, strict=True)
    )
    write_csv(path, ["line", "setting", "milliseconds"], lines)


def _write_strokes(sweep: KnownItemSweep, path: Path) -> None:
    names = [describe(each) for each in sweep.settings]
    lines = (
        (row.line, name, share, rank)
        for share, ranks in sweep.stroke_ranks.items()
        for row, by_setting in zip(sweep.rows, ranks, strict=True)
        for name, rank in zip(names, listed(by_setting), strict=True)
    )
    if sweep.stroke_ranks:
        write_csv(path, ["line", "setting", "percent", "rank"], lines)


def _write_ranks(sweep: KnownItemSweep, path: Path) -> None:
    names = [(method_name(each), describe(each)) for each in sweep.settings]
    given = _given(sweep)
    figures = {"rank": sweep.ranks, "nmrr": metrics.nmrr(sweep.ranks[..., None], sweep.cutoff)}
    if "filter" in sweep.topics.parts:
        figures["unfiltered_rank"] = sweep.unfiltered_ranks
    lines = (
        (row.line, *(row[name] for name in given), *setting, *values)
        for place, row in enumerate(sweep.rows)
        for setting, *values in zip(names, *(listed(each[place]) for each in figures.values()), strict=True)
    )
    write_csv(path, ["line", *given, "method", "setting", *figures], lines)


def _write_oracle(sweep: KnownItemSweep, path: Path) -> None:
    betas = analysis.best_betas(sweep)
    first = sweep.topics.parts[0]
    names = [describe(each) for each in sweep.settings]

    def lines() -> Iterator[tuple[object, ...]]:
        # A method's oracle follows its fixed setting, and replaces it here.
        for method, series in {each.method: each for each in analysis.all_series(sweep)}.items():
            fixed = listed(sweep.ranks[:, sweep.methods[method][0]])
            for place, (row, rank) in enumerate(zip(sweep.rows, listed(series.ranks), strict=True)):
                setting = rank and names[series.chosen[place]]
                beta = betas[method][place] if method in betas else None
                yield row.line, row[first], row["photo"], method, fixed[place], rank, setting, beta

    header = ["line", first, "photo", "method", "fixed_rank", "oracle_rank", "oracle_setting", "best_beta"]
    write_csv(path, header, lines())


def _write_class_figures(sweep: ClassSweep, path: Path) -> None:
    names = [(method_name(each), describe(each)) for each in sweep.settings]
    lines = (
        (row.line, *(row[name] for name in _given(sweep)), *setting, *listed(figures))
        for row, by_setting in zip(sweep.rows, sweep.figures, strict=True)
        for setting, figures in zip(names, by_setting, strict=True)
    )
    write_csv(path, ["line", *_given(sweep), "method", "setting", *FIGURES], lines)


def _write_trec(sweep: Sweep, folder: Path) -> None:
    """A topic is a line of the table, and a document a picture's id, since paths may hold spaces."""
    ids = {row: entry.id for row, entry in sweep.entries.items()}
    with (folder / "qrels.txt").open("w", encoding="utf-8", newline="\n") as stream:
        for line in sorted(sweep.relevant):
            answers = [ids[row] for row in sweep.answers(line)] or ["not-indexed"]
            stream.writelines(f"{line} 0 {answer} 1\n" for answer in answers)
    for method, hits in sweep.hits.items():
        tag = file_stem(method)
        with (folder / _run_file(method)).open("w", encoding="utf-8", newline="\n") as stream:
            for line, top in sorted(hits.items()):
                ranked = enumerate(zip(top.rows.tolist(), np.add(top.scores, 0.0).tolist(), strict=True), 1)
                stream.writelines(
                    f"{line} Q0 {ids[row]} {rank} {score} {tag}\n" for rank, (row, score) in ranked
                )
    pictures = ((each.id, str(each.path), each.page, each.time) for each in sweep.entries.values())
    write_csv(folder / _PICTURES, ["id", "path", "page", "time"], pictures)
