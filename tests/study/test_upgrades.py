"""Studies that a release made open whole, and go on where they were."""

import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from study.simulated import timed_drawing

from sketchfind.study import store
from sketchfind.study.design import Kind
from sketchfind.study.export import export
from sketchfind.study.store import DATABASE, FORMAT_VERSION, Study, StudyUnavailable


@pytest.fixture(
    params=sorted(Path(__file__).with_name("released").glob("*.tar.xz")), ids=lambda each: each.name
)
def released(request, tmp_path):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def query(folder, statement):
    with closing(sqlite3.connect(folder / DATABASE)) as connection:
        return connection.execute(statement).fetchall()


@pytest.mark.parametrize("kind", Kind)
def test_an_old_study_exports_the_same_and_goes_on(released, kind, blank_study, serve, visit, stack):
    folder = released / kind
    [(code,)] = query(folder, "SELECT code FROM participant")
    study = stack.enter_context(Study(folder))
    for statement in "PRAGMA user_version", "SELECT sql FROM sqlite_schema ORDER BY name":
        assert query(folder, statement) == query(blank_study, statement)
    export(study, released / "again")
    for path in (folder / "export").glob("*.csv"):
        assert (released / "again" / path.name).read_bytes() == path.read_bytes()

    visitor = visit(serve(study))
    visitor.headers["X-Participant"] = code
    assert visitor.get(visitor.state()["upcoming"][0]["picture"]).status_code == 200
    answer = visitor.vote(2) if kind == Kind.PREFERENCE else visitor.hand_in(2, timed_drawing(0))
    assert answer.json()["answered"] == 2
    assert visitor.join().state()["answered"] == 0


def test_a_step_that_fails_leaves_the_old_study_whole(released, monkeypatch):
    def fail_at_the_end(connection):
        steps[0](connection)
        raise sqlite3.OperationalError("disk I/O error")

    folder, steps = released / Kind.KNOWN_ITEM, store.STEPS
    before = query(folder, "SELECT sql FROM sqlite_schema")
    with monkeypatch.context() as patch, pytest.raises(StudyUnavailable, match="disk I/O error"):
        patch.setattr(store, "STEPS", [fail_at_the_end])
        Study(folder)
    assert query(folder, "SELECT sql FROM sqlite_schema") == before
    with Study(folder) as study:
        assert study.participants()[0].answered == 1
    assert query(folder, "PRAGMA user_version") == [(FORMAT_VERSION,)]
