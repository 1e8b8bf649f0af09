"""A study's folder: its database and its copies of pictures."""

import json
import os
import secrets
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, TypeAdapter

from sketchfind.errors import InputError, NotFound, SketchfindError, reason_of
from sketchfind.study.design import Design
from sketchfind.study.records import Answer, Content, Participant, Picture, Plate, Profile, TopTen

FORMAT_VERSION = 1
DATABASE, PICTURES, PICTURE_LIST = "study.sqlite", "pictures", "pictures.csv"

_PARTICIPANTS = """SELECT number, joined, profile, plates_read,
                   (SELECT count(*) FROM answer WHERE participant = number) FROM participant"""


class StudyUnavailable(SketchfindError):
    """The study is missing, too new, damaged or cannot be written. The message names its folder."""


@contextmanager
def plain_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, OSError) as error:
        raise StudyUnavailable(f"cannot use the study at {folder}: {reason_of(error)}") from error


def write_database(
    folder: Path,
    design: Design,
    *,
    index: Path,
    pictures: Sequence[Picture],
    queries: Sequence[int],
    top_tens: Iterable[TopTen],
    plates: Sequence[Plate],
    warnings: Sequence[str],
) -> None:
    settings = {
        "design": vars(design),
        "index": str(index),
        "queries": queries,
        "warnings": warnings,
        "id": secrets.token_hex(8),
        "secret": secrets.token_urlsafe(16),
    }
    schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect(folder / DATABASE)) as connection, connection:
        connection.executescript(
            f"PRAGMA journal_mode = WAL; BEGIN; PRAGMA user_version = {FORMAT_VERSION}; {schema}"
        )
        connection.executemany(
            "INSERT INTO setting VALUES (?, ?)", [(name, json.dumps(each)) for name, each in settings.items()]
        )
        connection.executemany(
            "INSERT INTO picture VALUES (?, ?, ?, ?)",
            [(number, each.name, each.id, os.fsencode(each.path)) for number, each in enumerate(pictures)],
        )
        connection.executemany(
            "INSERT INTO top_ten VALUES (?, ?, ?, ?)",
            [(each.query, each.measure, json.dumps(each.pictures), each.own) for each in top_tens],
        )
        connection.executemany("INSERT INTO plate (digits, png) VALUES (?, ?)", plates)


class Study:
    """Threads may share one. Each change is one statement, which is on disk when its method returns."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.Lock()
        with plain_errors(folder):
            if not (folder / DATABASE).is_file():
                raise StudyUnavailable(
                    f"there is no study at {folder}: make one with `sketchfind study create`"
                )
            self._connection = sqlite3.connect(
                folder / DATABASE, timeout=30, isolation_level=None, check_same_thread=False
            )
        try:
            settings = self._read_settings()
        except StudyUnavailable:
            self.close()
            raise
        self.design = TypeAdapter(Design).validate_python(settings["design"])
        self.index = Path(settings["index"])
        self.queries: list[int] = settings["queries"]
        """The pictures that serve as queries or targets."""
        self.warnings: list[str] = settings["warnings"]
        self.id: str = settings["id"]
        self.secret: str = settings["secret"]
        """For `--lan`. It is kept, so that the participants' link survives a restart."""

    @cached_property
    def pictures(self) -> list[Picture]:
        rows = self._run("SELECT name, id, path FROM picture ORDER BY number")
        return [Picture(name, id_, Path(os.fsdecode(path))) for name, id_, path in rows]

    @cached_property
    def plates(self) -> list[Plate]:
        return [Plate(*row) for row in self._run("SELECT digits, png FROM plate ORDER BY number")]

    def jpeg(self, name: str) -> bytes:
        if not self._run("SELECT 1 FROM picture WHERE name = ?", name):
            raise NotFound("the study has no such picture")
        with plain_errors(self.folder):
            return (self.folder / PICTURES / name).read_bytes()

    def top_tens(self, query: int) -> dict[str, list[int]]:
        rows = self._run("SELECT measure, pictures FROM top_ten WHERE query = ? ORDER BY measure", query)
        return {measure: json.loads(pictures) for measure, pictures in rows}

    def own_shares(self) -> dict[str, float]:
        """For each measure, the share of its top tens that it filled by itself."""
        return dict(
            self._run("SELECT measure, total(own) / sum(json_array_length(pictures)) FROM top_ten GROUP BY 1")
        )

    def join(self, profile: Profile) -> str:
        """Add a participant, and return their code."""
        added = self._run(
            """INSERT INTO participant (code, profile) SELECT ?, ?
               WHERE (SELECT count(*) FROM participant) < ? RETURNING code""",
            *(secrets.token_hex(10), profile.model_dump_json(), self.design.max_participants),
        )
        if not added:
            raise InputError("this study is full")
        return str(added[0][0])

    def participant(self, code: str) -> Participant:
        if not (rows := self._run(f"{_PARTICIPANTS} WHERE code = ?", code)):
            raise NotFound("no participant has this code")
        return _participant(*rows[0])

    def participants(self) -> list[Participant]:
        return [_participant(*row) for row in self._run(f"{_PARTICIPANTS} ORDER BY number")]

    def record_screening(self, participant: int, plates_read: int) -> None:
        """The first result stands."""
        query = "UPDATE participant SET plates_read = ? WHERE number = ? AND plates_read IS NULL"
        self._run(query, plates_read, participant)

    def record(self, participant: int, trial: int, content: BaseModel) -> None:
        """The first answer to a trial stands."""
        query = "INSERT INTO answer (participant, trial, content) VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
        self._run(query, participant, trial, content.model_dump_json())

    def answers(self, participant: int, kind: type[Content]) -> list[Answer[Content]]:
        query = "SELECT trial, received, content FROM answer WHERE participant = ? ORDER BY trial"
        return [
            Answer(trial, received, kind.model_validate_json(content))
            for trial, received, content in self._run(query, participant)
        ]

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read_settings(self) -> dict[str, Any]:
        [(version,)] = self._run("PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise StudyUnavailable(
                f"{self.folder} has format {version}, from a newer sketchfind; this one reads {FORMAT_VERSION}"
            )
        self._run("PRAGMA synchronous = FULL")
        return {name: json.loads(value) for name, value in self._run("SELECT name, value FROM setting")}

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._lock, plain_errors(self.folder):
            return self._connection.execute(statement, values).fetchall()


def _participant(number: int, joined: str, profile: str, read: int | None, answered: int) -> Participant:
    return Participant(number, joined, Profile.model_validate_json(profile), read, answered)
