"""Writes a study's data as tables, and its reports as JSON."""

import json
from collections.abc import Iterator
from pathlib import Path

from sketchfind.files.spreadsheets import write_csv
from sketchfind.files.writing import writing, writing_into
from sketchfind.study.design import Kind
from sketchfind.study.plates import passed
from sketchfind.study.records import Answer, Attempt, Participant, Tile, Vote
from sketchfind.study.store import Study

Rows = Iterator[tuple[object, ...]]

_PARTICIPANTS = "participant,simulated,nickname,age,gender,joined,answers,plates_read,passed_screening"
_ANSWERS = "participant,simulated,trial,received,milliseconds,query,place,shows,picture,measures"
_TILES = "participant,trial,chosen,place,shows,picture,measures"
_QUERIES = "sketch,photo,participant,simulated,trial,received,milliseconds,strokes,looks"


def export(study: Study, folder: Path) -> list[Path]:
    """Returns the tables written. Nobody is left out, and no participant's code is given."""
    tables = {"participants.csv": (_PARTICIPANTS, _participants(study))}
    if study.design.kind == Kind.PREFERENCE:
        tables |= {"answers.csv": (_ANSWERS, _answers(study)), "tiles.csv": (_TILES, _tiles(study))}
    else:
        tables["queries.csv"] = _QUERIES, _write_sketches(study, folder)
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
            yield *_answer_cells(who, answer), query, *_tile_cells(study, vote.place, vote.chosen)


def _answer_cells(who: Participant, answer: Answer[Vote] | Answer[Attempt]) -> tuple[object, ...]:
    return who.number, int(who.profile.simulated), answer.trial, answer.received, answer.content.milliseconds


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


def _write_sketches(study: Study, folder: Path) -> Rows:
    """Writes each drawing as stroke JSON, and yields its row."""
    (folder / "sketches").mkdir(exist_ok=True)
    for who in study.participants():
        for answer in study.answers(who.number, Attempt):
            attempt = answer.content
            if drawing := attempt.drawing:
                name = f"sketches/{who.number:04d}-{answer.trial:03d}.json"
                (folder / name).write_text(drawing.model_dump_json(), encoding="utf-8")
                photo = str(study.pictures[attempt.target].path)
                yield name, photo, *_answer_cells(who, answer), len(drawing.strokes), attempt.looks
