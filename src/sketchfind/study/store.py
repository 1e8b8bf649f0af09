"""A study's folder: its database and its copies of pictures."""

import json
import os
import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, TypeAdapter

from sketchfind.errors import InputError, NotFound, SketchfindError, reason_of
from sketchfind.files.migrations import migrate, newest_format
from sketchfind.study.design import Design
from sketchfind.study.migrations import STEPS
from sketchfind.study.records import (
    Answer,
    Content,
    Draft,
    Keywords,
    Participant,
    Picture,
    Plate,
    Profile,
)

FORMAT_VERSION = newest_format(STEPS)
DATABASE, PICTURES, PICTURE_LIST = "study.sqlite", "pictures", "pictures.csv"

_KEPT_DRAFTS = 10  # for each trial; only a participant with more devices than that could lose one
_PARTICIPANTS = """SELECT number, joined, profile, plates_read,
                   (SELECT count(*) FROM answer WHERE participant = number) FROM participant"""


class StudyUnavailable(SketchfindError):
    """The study is missing, too new, damaged or cannot be written. The message names its folder."""


class MissingPicture(NotFound):
    """The study's copy of a picture is gone from its folder."""


@contextmanager
def plain_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, OSError) as error:
        raise StudyUnavailable(f"cannot use the study at {folder}: {reason_of(error)}") from error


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
        self.tags = {int(target): list[str](tags) for target, tags in settings["tags"].items()}
        """The targets' tags, in a study that asks for keywords."""
        self.warnings: list[str] = settings["warnings"]
        self.id: str = settings["id"]
        self.secret: str = settings["secret"]
        """It is kept, so that the participants' link survives a restart."""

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
            try:
                return (self.folder / PICTURES / name).read_bytes()
            except FileNotFoundError:
                raise MissingPicture(f"the study's picture {name} is missing") from None

    def missing_pictures(self) -> list[Picture]:
        return [each for each in self.pictures if not (self.folder / PICTURES / each.name).is_file()]

    def top_tens(self, query: int) -> dict[str, list[int]]:
        rows = self._run("SELECT measure, pictures FROM top_ten WHERE query = ? ORDER BY measure", query)
        return {measure: json.loads(pictures) for measure, pictures in rows}

    def own_shares(self) -> dict[str, float]:
        """For each measure, the share of its top tens that it filled by itself."""
        return dict(
            self._run("SELECT measure, total(own) / sum(json_array_length(pictures)) FROM top_ten GROUP BY 1")
        )

    def join(self, profile: Profile, key: str | None = None) -> str:
        """Add a participant, and return their code. A `key` that comes again gets the same participant."""
        found = self._run(
            """INSERT INTO participant (code, profile, key) SELECT ?, ?, ?
               WHERE (SELECT count(*) FROM participant) < ? ON CONFLICT (key) DO NOTHING RETURNING code""",
            *(secrets.token_hex(10), profile.model_dump_json(), key, self.design.max_participants),
        ) or self._run("SELECT code FROM participant WHERE key = ?", key)
        if not found:
            raise InputError("this study is full")
        return str(found[0][0])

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

    def answer(self, participant: int, trial: int, kind: type[Content]) -> Content:
        query = "SELECT content FROM answer WHERE participant = ? AND trial = ?"
        return kind.model_validate_json(self._run(query, participant, trial)[0][0])

    def answers(self, participant: int, kind: type[Content]) -> list[Answer[Content]]:
        query = "SELECT trial, received, content FROM answer WHERE participant = ? ORDER BY trial"
        return [
            Answer(trial, received, kind.model_validate_json(content))
            for trial, received, content in self._run(query, participant)
        ]

    def record_sitting(
        self, participant: int, trial: int, key: str, shown: bool, draft: Draft | None
    ) -> None:
        """Requests may overtake each other, so of a sitting's drafts the one with the most time stands."""
        self._run(
            """INSERT INTO sitting (participant, trial, key, shown, milliseconds, drawing) VALUES (?, ?, ?, ?, ?, ?)
               ON CONFLICT DO UPDATE SET
                   milliseconds = excluded.milliseconds, drawing = excluded.drawing, received = excluded.received
               WHERE excluded.milliseconds >= ifnull(milliseconds, 0)""",
            *(participant, trial, key, shown, draft and draft.milliseconds),
            draft.drawing.model_dump_json() if draft and draft.drawing else None,
        )
        self._run(
            """UPDATE sitting SET drawing = NULL WHERE rowid IN (
                   SELECT rowid FROM sitting WHERE participant = ? AND trial = ? AND drawing IS NOT NULL
                   ORDER BY rowid DESC LIMIT -1 OFFSET ?)""",
            *(participant, trial, _KEPT_DRAFTS),
        )

    def looks(self, participant: int, trial: int) -> int:
        query = "SELECT total(shown) FROM sitting WHERE participant = ? AND trial = ?"
        return int(self._run(query, participant, trial)[0][0])

    def drafts(self, participant: int, trial: int) -> list[Answer[Draft]]:
        """Of each sitting that got as far as the canvas. The one to go on from comes first."""
        rows = self._run(
            """SELECT received, drawing, milliseconds FROM sitting
               WHERE participant = ? AND trial = ? AND milliseconds IS NOT NULL
               ORDER BY drawing IS NULL, milliseconds DESC""",
            *(participant, trial),
        )
        return [
            Answer(trial, received, Draft(drawing=drawing and json.loads(drawing), milliseconds=milliseconds))
            for received, drawing, milliseconds in rows
        ]

    def record_keywords(self, participant: int, trial: int, keywords: Keywords) -> None:
        """The first choice stands."""
        query = "UPDATE answer SET keywords = ? WHERE participant = ? AND trial = ? AND keywords IS NULL"
        self._run(query, keywords.model_dump_json(), participant, trial)

    def keywords(self, participant: int) -> dict[int, Keywords]:
        """By trial."""
        query = "SELECT trial, keywords FROM answer WHERE participant = ? AND keywords IS NOT NULL"
        return {trial: Keywords.model_validate_json(each) for trial, each in self._run(query, participant)}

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
        with plain_errors(self.folder):
            migrate(self._connection, STEPS)
        return {name: json.loads(value) for name, value in self._run("SELECT name, value FROM setting")}

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._lock, plain_errors(self.folder):
            return self._connection.execute(statement, values).fetchall()


def _participant(number: int, joined: str, profile: str, read: int | None, answered: int) -> Participant:
    return Participant(number, joined, Profile.model_validate_json(profile), read, answered)
