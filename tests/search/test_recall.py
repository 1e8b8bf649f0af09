"""Recall floors on a slice of the tuning files: the model must help, and so must regions."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image, ImageOps

from sketchfind import Library, evaluate
from sketchfind.files.tables import read_table
from sketchfind.ink.read import read_editable
from sketchfind.methods.auto.scoring import TIERS


@pytest.fixture(scope="module")
def queries(data):
    def drawn(table, step=1):
        folder, rows = (data / table).parent, read_table(data / table, ["sketch", "photo"])[::step]
        return [
            {"sketch": Image.open(folder / row["sketch"]), "photo": folder / row["photo"]} for row in rows
        ]

    lines = (data / "scenes/tune-labels.jsonl").read_text(encoding="utf-8").splitlines()[:100]
    labels = [
        {"sketch": each["sketch"], "photo": data / "scenes" / each["photo"]}
        for each in map(json.loads, lines)
    ]
    return {"scenes": drawn("scenes/tune.csv"), "things": drawn("known-item/tune.csv", 8), "labels": labels}


@pytest.fixture(scope="module")
def targets(queries, network, tmp_path_factory):
    """About 270 photos: each query's own, which are the rivals of the rest."""
    folder = tmp_path_factory.mktemp("targets")
    for query in (query for each in queries.values() for query in each):
        name = f"{query['photo'].parents[1].name}-{query['photo'].name}"
        query["photo"] = str(shutil.copyfile(query["photo"], folder / name))
    with Library(tmp_path_factory.mktemp("index") / "index", network=network) as library:
        library.add(folder)
        yield library


def first(library, queries, method="auto"):
    return np.mean(evaluate(library, queries, [method]).sweep.ranks == 1)


@pytest.mark.parametrize(("kind", "floor"), [("scenes", 0.7), ("things", 0.65)])
def test_the_model_finds_what_outlines_cannot(targets, queries, kind, floor):
    assert first(targets, queries[kind]) > floor > first(targets, queries[kind], "outline") + 0.2


def test_a_small_library_calls_the_right_photo_a_fit_and_seldom_a_wrong_one(
    queries, targets, network, tmp_path
):
    own, others = queries["things"][:60:3], queries["things"][60::3]
    for query in own:
        shutil.copy(query["photo"], tmp_path)
    with Library(tmp_path.with_suffix(".index"), network=network) as library:
        library.add(tmp_path)
        present, absent = (
            np.mean([library.search(query["sketch"]).nothing_fits for query in each])
            for each in (own, others)
        )
    assert present < 0.3 < 0.5 < absent


def test_mirrored_scenes_are_found_by_default(targets, queries):
    assert (
        first(targets, [each | {"sketch": ImageOps.mirror(each["sketch"])} for each in queries["scenes"]])
        > 0.55
    )


def test_labels_find_more_with_regions_and_work_until_an_index_has_them(targets, queries, monkeypatch):
    with_regions = first(targets, queries["labels"])
    monkeypatch.delitem(TIERS, "regions")
    assert with_regions > 0.5
    assert with_regions - 0.1 > first(targets, queries["labels"]) > 0.25


def test_a_circled_part_leads(targets, queries):
    """Its own photo is in the top ten about as often as when it is drawn alone, though a scene lies beside it."""

    def placed(query, left):
        drawing = read_editable(query["sketch"])[0].model_dump()
        scale = 400 / max(drawing["width"], drawing["height"])
        return [
            {"points": [[left + x * scale, 200 + y * scale] for x, y, *_ in stroke["points"]]}
            for stroke in drawing["strokes"]
        ]

    ring = {
        "tool": "focus",
        "width": 20,
        "points": [[400, 190], [800, 190], [800, 610], [400, 610], [400, 200]],
    }
    found = {"alone": [], "beside": [], "circled": []}
    for thing, scene in zip(queries["things"][::4], queries["scenes"], strict=False):
        own, other = placed(thing, 400), placed(scene, 0)
        for name, strokes in zip(found, (own, own + other, [*own, *other, ring]), strict=True):
            found[name].append(thing | {"sketch": {"width": 800, "height": 800, "strokes": strokes}})
    alone, beside, circled = (np.mean(evaluate(targets, each).sweep.ranks <= 10) for each in found.values())
    assert circled > max(0.8 * alone, beside)
