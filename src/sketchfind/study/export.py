"""Writes a study's data as tables, and its reports as JSON."""

import json
from collections.abc import Iterator
from pathlib import Path

from sketchfind.files.spreadsheets import write_csv
from sketchfind.files.writing import writing, writing_into
from sketchfind.study import drawings
from sketchfind.study.design import Kind
from sketchfind.study.plates import passed
from sketchfind.study.records import Tile, Vote
from sketchfind.study.store import Study

Rows = Iterator[tuple[object, ...]]

_PARTICIPANTS = "participant,simulated,nickname,age,gender,joined,answers,plates_read,passed_screening"
_ANSWERS = "participant,simulated,trial,received,milliseconds,query,place,shows,picture,measures"
_TILES = "participant,trial,chosen,place,shows,picture,measures"
_QUERIES = "sketch,photo,participant,simulated,trial,received,milliseconds,strokes,looks"
_FILTERS = "sketch,photo,filter"


def export(study: Study, folder: Path) -> list[Path]:
    """Returns the tables written. Nobody is left out, and no participant's code is given."""
    tables = {"participants.csv": (_PARTICIPANTS, _participants(study))}
    if study.design.kind == Kind.PREFERENCE:
        tables |= {"answers.csv": (_ANSWERS, _answers(study)), "tiles.csv": (_TILES, _tiles(study))}
    else:
        tables["queries.csv"] = _QUERIES + ",words,filter" * study.design.keywords, _queries(study, folder)
        tables["other-drawings.csv"] = f"{_QUERIES},status", _other_drawings(study, folder)
    if study.design.keywords:
        tables["filters.csv"] = _FILTERS, _filters(study)
    with writing_into(folder):
        for name, (header, rows) in tables.items():
            write_csv(folder / name, header.split(","), rows)
    return [folder / name for name in tables]


def write_json(report: object, path: Path) -> str:
    """Returns what it wrote."""
    text = json.dumps(
        report, indent=1, default=lambda each: str(each) if isinstance(each, Path) else vars(each)
    )
    with writing(path):
        path.write_text(text, encoding="utf-8")
    return text


def _participants(study: Study) -> Rows:
    for who in study.participants():
        profile = who.profile
        screening = passed(who.plates_read)
        yield (
            *(who.number, int(profile.simulated), profile.nickname, profile.age, profile.gender),
            *(who.joined, who.answered, who.plates_read, None if screening is None else int(screening)),
        )


def _answers(study: Study) -> Rows:
    for who in study.participants():
        for answer in study.answers(who.number, Vote):
            vote = answer.content
            query = str(study.pictures[vote.query].path)
            when = who.number, int(who.profile.simulated), answer.trial, answer.received, vote.milliseconds
            yield *when, query, *_tile_cells(study, vote.place, vote.chosen)


def _tiles(study: Study) -> Rows:
    for who in study.participants():
        for answer in study.answers(who.number, Vote):
            for place, tile in enumerate(answer.content.tiles):
                chosen = int(place == answer.content.place)
                yield who.number, answer.trial, chosen, *_tile_cells(study, place, tile)


def _tile_cells(study: Study, place: int, tile: Tile) -> tuple[object, ...]:
    if tile.picture is None:
        return place + 1, "no similar", "", ""
    shows = "candidate" if tile.measures else "filler"
    return place + 1, shows, str(study.pictures[tile.picture].path), ";".join(tile.measures)


def _queries(study: Study, folder: Path) -> Rows:
    for each in drawings.answered(study):
        row = _write_sketch(study, each, folder, _sketch_name(each))
        words = " ".join([*each.keywords.tags, *each.keywords.words.split()])
        yield (*row, words, " ".join(_terms(each.keywords.tags))) if study.design.keywords else row


def _other_drawings(study: Study, folder: Path) -> Rows:
    for number, each in enumerate(drawings.others(study), 1):
        yield *_write_sketch(study, each, folder, _sketch_name(each, f"-other-{number}")), each.status


def _filters(study: Study) -> Rows:
    """The sketch paper's four filters: each of a target's two most chosen tags, both, and either."""
    votes = drawings.tag_votes(study)
    for each in drawings.answered(study):
        terms = _terms([tag for tag, count in votes[each.target].items() if count])[:2]
        for text in dict.fromkeys([*terms, " ".join(terms), " OR ".join(terms)]):
            yield _sketch_name(each), str(study.pictures[each.target].path), text


def _terms(tags: list[str]) -> list[str]:
    """In the filter language, which can find only tags with a letter or a digit."""
    return ['tag:"{}"'.format(tag.replace('"', '""')) for tag in tags if any(map(str.isalnum, tag))]


def _sketch_name(each: drawings.Collected, ending: str = "") -> str:
    return f"sketches/{each.who.number:04d}-{each.trial:03d}{ending}.json"


def _write_sketch(study: Study, each: drawings.Collected, folder: Path, name: str) -> tuple[object, ...]:
    """Writes the drawing as stroke JSON, and returns its row."""
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(each.drawing.model_dump_json(), encoding="utf-8")
    return (
        *(name, str(study.pictures[each.target].path), each.who.number, int(each.who.profile.simulated)),
        *(each.trial, each.received, each.milliseconds, len(each.drawing.strokes), each.looks),
    )
