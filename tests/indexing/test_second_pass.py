"""Optional methods, failing features, the quick look and progress. Cheap features stand in for the model's."""

import contextlib
import threading
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pytest
import scenes
from hypothesis import given
from hypothesis import strategies as st

from sketchfind import InputError, Library, Method
from sketchfind.errors import ModelUnavailable, SketchfindError
from sketchfind.features.feature import Feature
from sketchfind.features.versions import LEARNED
from sketchfind.indexing import needs, second_pass
from sketchfind.indexing.executor import Executor
from sketchfind.indexing.workload import Workload
from sketchfind.methods.registry import all_methods

MEAN = Feature("mean", "1", "<f4", (3,), lambda inputs: inputs.pixels.mean(axis=(0, 1)))
FULL = Feature("full", LEARNED, "u1", (), lambda _: 2)
ADDED = Feature("added", "1", "u1", (), lambda _: 2)


def method_with(feature, **members):
    @dataclass(frozen=True)
    class MeanColour(Method):
        name, summary, takes = "mean-colour", "", ("like",)

        @classmethod
        def features(cls):
            return [feature]

        def score(self, search):
            (wanted,) = search.example_records(feature)
            return search.scored(lambda column, rows: -np.abs(column[rows] - wanted).sum(axis=1), feature)

    return type("Own", (MeanColour,), members)


@pytest.fixture
def photos(tmp_path):
    return scenes.write_photos(tmp_path / "photos", range(6))


@pytest.fixture
def learned(monkeypatch):
    """The stand-in model's features. A quick look gives 1, and a full one 2. One picture is a batch."""
    features = [FULL]
    monkeypatch.setattr(needs, "learned", lambda _: list(features))
    monkeypatch.setattr(
        needs, "rough_learned", lambda _: [replace(each, extract=lambda _: 1) for each in features]
    )
    monkeypatch.setattr(Executor, "fetching", lambda *_: contextlib.nullcontext())
    monkeypatch.setattr(Executor, "width", lambda _: 1)
    monkeypatch.setattr(second_pass, "SLOW_BATCH", 1)
    monkeypatch.setattr(second_pass, "MANY_PICTURES", 3)
    return features


def stored(library, feature):
    with library._snapshots.open() as (snapshot, _):
        return snapshot.column(feature).tolist()


def add_until(library, condition, *folders):
    stop = threading.Event()
    library.add(*folders, stop=stop, progress=lambda step: condition(step) and stop.set())


def test_a_method_of_ones_own_stores_its_feature_and_the_index_outlives_it(library, photos):
    own = method_with(MEAN)
    library.add(photos, methods=[own], model=False)
    library.add(scenes.write_photos(photos, [6]), model=False)
    hits = library.search(like=scenes.photo(6), method=own())
    assert (hits[0].path.name, hits.coverage, library.info().methods) == ("006.jpg", 1, ["mean-colour"])
    with Library(library.path) as without:
        for seed in range(3):
            (photos / f"{seed:03d}.jpg").unlink()
        assert without.add(scenes.write_photos(photos, [7]), model=False).warnings == []
        assert (without.search(scenes.drawing(7))[0].path.name, without.check()) == ("007.jpg", [])
    hits = library.search(like=scenes.photo(6), method=own())
    assert (hits[0].path.name, hits.coverage) == ("006.jpg", 0.8)


def test_an_optional_method_is_stored_on_request_and_then_kept_up(library, photos, monkeypatch):
    monkeypatch.setitem(all_methods(), "mean-colour", method_with(MEAN, optional=True))
    library.add(photos, model=False)
    assert "mean" not in library.info().columns
    library.add(methods="mean-colour", model=False)
    with Library(library.path) as later:
        later.add(scenes.write_photos(photos, [6]), model=False)
        assert (len(stored(later, MEAN)), MEAN in later.stored_features()) == (7, True)


def test_a_method_that_cannot_download_leaves_a_warning(library, photos, learned):
    def prepare(_cls, step):
        step(5, 10)
        raise ModelUnavailable("no network")

    steps = []
    own = method_with(MEAN, prepare=classmethod(prepare))
    assert "no network" in library.add(photos, methods=[own], progress=steps.append).warnings[0]
    assert [(step.bytes_done, step.bytes_total) for step in steps if step.stage == "downloading"] == [(5, 10)]
    assert (steps[-1].done, stored(library, FULL)) == (6, [2] * 6)
    assert library.add(model=False).warnings == []  # which downloads nothing


def test_bad_methods_are_refused_and_not_kept(library, photos):
    library.add(photos, model=False)
    with pytest.raises(SketchfindError, match="named 'outline'"):
        library.add(methods=[method_with(replace(MEAN, name="outline"))], model=False)
    for wrong in "nonsense", int:
        with pytest.raises(InputError):
            library.add(methods=[wrong], model=False)
    assert (library.add(model=False).unchanged, library.info().methods) == (6, [])


@pytest.mark.parametrize("installed", [True, False])
def test_a_feature_that_raises_on_one_picture_names_the_file_and_holds_up_nothing(
    library, photos, monkeypatch, installed
):
    broken = [True]

    def fussy(inputs):
        if broken and inputs.pixels.shape[0] == 100:
            raise ValueError("too low")
        return MEAN.extract(inputs)

    own = method_with(replace(MEAN, extract=fussy))
    if installed:
        monkeypatch.setitem(all_methods(), own.name, own)
    scenes.photo(3, size=(200, 100)).save(photos / "003.jpg")
    report = library.add(photos, methods=[own], model=False)
    assert [(each.path.name, each.note) for each in report.damaged] == [
        ("003.jpg", "the feature mean failed: ValueError: too low")
    ]
    assert library.info().damaged == report.damaged
    assert library.search(like=scenes.photo(5), method=own())[0].path.name == "005.jpg"
    broken.clear()
    assert (library.add(model=False).damaged, library.check()) == ([], [])
    assert library.search(like=scenes.photo(3), method=own())[0].path.name == "003.jpg"


def test_a_model_that_fails_on_everything_analyses_nothing(library, photos, learned, monkeypatch):
    monkeypatch.setattr(second_pass, "MANY_PICTURES", 100)
    learned[0] = replace(FULL, extract=lambda _: 1 / 0)
    assert "division by zero" in library.add(photos).model_problem
    assert library.info().learned == 0


def test_many_pictures_get_a_quick_look_first_which_survives_stops_and_compaction(library, photos, learned):
    add_until(library, lambda step: step.stage == "refining" and stored(library, FULL)[1] == 2, photos)
    assert stored(library, FULL) == [2, 2, 2, 1, 1, 1]
    assert (library.info().learned, library.info().unfinished) == (6, 3)
    for seed in 5, 0:  # the first row and the last
        (photos / f"{seed:03d}.jpg").unlink()
    library.add(model=False)
    assert (stored(library, FULL), library.info().unfinished) == ([2, 2, 1, 1], 2)
    with library._snapshots.open() as (snapshot, _):
        name = snapshot.file_of(FULL)
    library.add()
    assert (stored(library, FULL), library.info().unfinished, library.check()) == ([2] * 4, 0, [])
    with library._snapshots.open() as (snapshot, _):
        assert snapshot.file_of(FULL) != name  # or a cluster would keep its shards


def test_a_few_pictures_are_analysed_once(library, tmp_path, learned):
    steps = []
    library.add(scenes.write_photos(tmp_path / "few", range(3)), progress=steps.append)
    assert (stored(library, FULL), "refining" in [step.stage for step in steps]) == ([2] * 3, False)


def test_a_new_column_holds_up_neither_searches_nor_new_pictures(library, photos, learned):
    library.add(photos)
    learned.append(ADDED)
    add_until(library, lambda _: stored(library, ADDED), scenes.write_photos(photos, [6]))
    assert (stored(library, FULL), library.info().learned, library.info().unfinished) == ([2] * 7, 7, 7)
    library.add()
    assert (stored(library, ADDED), library.info().unfinished) == ([2] * 7, 0)


def test_one_count_runs_through_all_stages_and_passes(library, photos, learned):
    steps = []
    library.add_root(photos)
    for number in range(30):
        with library._indexing(steps.append, None, model=True) as run:
            run.scan()
            run.analyse(give_way=lambda: True)
        if number == 2:
            scenes.write_photos(photos, [6, 7])
        if stored(library, FULL) == [2] * 8:
            break
    counted = steps[next(at for at, step in enumerate(steps) if step.total) :]
    assert {"scanning", "reading", "analysing", "refining"} == {step.stage for step in counted}
    assert all(one.done <= other.done and one.total <= other.total for one, other in pairwise(counted))
    assert (counted[0].done, counted[0].total, counted[-1].done, counted[-1].total) == (0, 6, 8, 8)
    assert all(step.seconds_left and step.done < step.total for step in counted[3:-3])


def test_time_left_follows_each_stages_own_speed():
    times = iter([0, 0, 10, 40])
    job = Workload(lambda: next(times))
    job.update({"reading": 100, "analysing": 100})
    job.update({"analysing": 100})
    job.update({"analysing": 90})
    assert job.seconds_left() == pytest.approx(270)


@given(
    st.lists(st.dictionaries(st.sampled_from(["reading", "analysing", "refining"]), st.integers(0, 10**6)))
)
def test_the_count_never_falls_and_is_full_only_at_the_end(states):
    job, done = Workload(), 0
    for waiting in [*states, {}]:
        job.update(waiting)
        assert done <= job.done <= job.total
        assert (job.done == job.total) == (not any(waiting.values()))
        done = job.done


def test_progress_moves_while_the_first_of_two_methods_is_stored(library, tmp_path):
    library.add(scenes.write_photos(tmp_path / "photos", range(6)), model=False)
    steps = []
    library.add(model=False, methods=["hog", "tensor"], progress=steps.append)
    assert {(0, 6), (3, 6), (6, 6)} <= {(step.done, step.total) for step in steps}
