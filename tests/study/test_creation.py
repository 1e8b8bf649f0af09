import io
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
import scenes
from PIL import Image
from study.simulated import new_study

from sketchfind import Library
from sketchfind.errors import InputError
from sketchfind.study import plates
from sketchfind.study.design import PAPER_MEASURES, Kind
from sketchfind.study.store import DATABASE, FORMAT_VERSION, Study, StudyUnavailable
from sketchfind.study.trials import query_of, tiles_of


def number_of(study, name):
    return next(number for number, picture in enumerate(study.pictures) if picture.path.name == name)


def test_top_tens_are_those_of_a_search(study, tagged):
    query = number_of(study, "020.jpg")
    top_tens = study.top_tens(query)
    assert set(top_tens) == set(PAPER_MEASURES) and len(top_tens) == 13
    for name in "cs", "picturefinder", "mpeg7":
        hits = tagged.search(like=study.pictures[query].id, method=name, limit=10, fold=True)
        assert {study.pictures[each].id for each in top_tens[name]} == {hit.id for hit in hits}


def test_what_tags_cannot_fill_is_filled_by_lot(study):
    def offered(name):
        return [
            int(study.pictures[each].path.stem) for each in study.top_tens(number_of(study, name))["tags"]
        ]

    assert max(offered("003.jpg")) < 15
    assert set(offered("015.jpg")[:2]) == {16, 17} and len(set(offered("015.jpg")) - {15}) == 10
    assert len(set(offered("030.jpg")) - {30}) == 10 and offered("030.jpg") != offered("031.jpg")
    assert study.own_shares()["tags"] == (15 * 10 + 3 * 2) / 400
    assert study.own_shares()["cs"] == 1
    assert "tags finds fewer than 10 pictures for 25 of 40 queries" in study.warnings[0]


def test_an_untagged_library_is_warned_of(gallery, tmp_path):
    with new_study(tmp_path / "study", gallery, queries=2, measures=("CS ",)) as study:
        assert study.design.measures == ("cs", "random", "tags")
        assert "second random baseline" in study.warnings[0]


def test_the_filter_limits_queries_and_candidates(tagged, tmp_path):
    with new_study(tmp_path / "study", tagged, filter="shore") as study:
        assert sorted(int(each.path.stem) for each in study.pictures) == list(range(15))
        assert len(list((study.folder / "pictures").iterdir())) == 15


def test_copies_hold_no_metadata(study):
    assert len(study.pictures) == 40  # identical files are one picture
    for picture in study.pictures:
        jpeg = study.jpeg(picture.name)
        assert b"Private" not in jpeg and picture.id not in picture.name
        assert [marker for marker, _ in Image.open(io.BytesIO(jpeg)).applist] == ["APP0"]


def test_a_seed_gives_the_same_trials_from_another_index_and_outlives_it(tmp_path, serve, visit):
    def trials(study):
        names = [each.path.name for each in study.pictures]
        return [
            (
                names[query_of(study, 2, trial)],
                [(at and names[at], by) for at, by in tiles_of(study, 2, trial)],
            )
            for trial in range(1, 20)
        ]

    found = []
    for name, batches in ("a", [range(14)]), ("b", [range(7, 14), range(7)]):
        with Library(tmp_path / name / "index") as library:
            for seeds in batches:
                library.add(scenes.write_photos(tmp_path / name / "photos", seeds), model=False)
            for seed in 1, 2:
                with new_study(tmp_path / f"{name}{seed}", library, seed=seed, queries=5) as study:
                    found.append(trials(study))
        shutil.rmtree(tmp_path / name)
    assert found[0] == found[2] != found[1] == found[3]
    with Study(tmp_path / "a1") as study:
        visitor = visit(serve(study)).join()
        assert visitor.get(visitor.state()["upcoming"][0]["picture"]).content.startswith(b"\xff\xd8")


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"filter": "rare"}, "the filter leaves 3 distinct pictures"),
        ({"measures": ("nothing",)}, "there is no method"),
        ({"measures": ("idm",)}, "idm cannot search by an example"),
        ({"measures": ("idm+cs",), "queries": 2}, "finds nothing for any query"),
        ({"kind": Kind.KNOWN_ITEM, "live_method": "cs"}, "cs cannot search by a sketch"),
        ({"targets": ["absent.jpg"]}, "is not in the index"),
    ],
)
def test_a_refused_study_leaves_nothing(tagged, tmp_path, design, message):
    with pytest.raises(InputError, match=message):
        new_study(tmp_path / "study", tagged, **design)
    assert not list(tmp_path.iterdir())


def test_a_study_replaces_nothing_and_stays_out_of_the_library(study, tagged):
    with pytest.raises(InputError, match="exists already"):
        new_study(study.folder, tagged)
    with pytest.raises(InputError, match="in an indexed folder"):
        new_study(tagged.info().roots[0].path / "study", tagged)


def test_a_newer_study_is_refused_untouched(study):
    study.close()
    with closing(sqlite3.connect(study.folder / DATABASE)) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    before = {path: path.read_bytes() for path in study.folder.glob("*.*")}
    with pytest.raises(StudyUnavailable, match="from a newer sketchfind"):
        Study(study.folder)
    assert {path: path.read_bytes() for path in study.folder.glob("*.*")} == before


def test_a_missing_or_damaged_study_is_one_line(tmp_path):
    with pytest.raises(StudyUnavailable, match="there is no study"):
        Study(tmp_path)
    (tmp_path / DATABASE).write_text("not a database" * 20)
    with pytest.raises(StudyUnavailable, match="cannot use the study"):
        Study(tmp_path)


@pytest.mark.parametrize("cone", range(3))
def test_a_plate_shows_its_number_to_one_cone_only(cone):
    def responses(digits):
        encoded = np.asarray(
            Image.open(io.BytesIO(plates.draw_plate(digits, cone, np.random.default_rng(0))))
        )
        return ((encoded / 255 + 0.055) / 1.055) ** 2.4 @ plates.RGB_TO_CONES.T

    one, other = responses("26"), responses("85")
    contrast = (np.abs(one - other) / (one + other)).mean(axis=(0, 1))
    assert contrast[cone] > 8 * np.delete(contrast, cone).max()
