import csv
import json
import shutil

import numpy as np
import pytest
import scenes

from sketchfind import InputError
from sketchfind.evaluation import export
from sketchfind.evaluation.export import export_features, stored_columns
from sketchfind.features import outline
from sketchfind.features.feature import Inputs
from sketchfind.media.thumbnails import working_pixels


def test_each_row_holds_its_pictures_feature(library, tmp_path, monkeypatch):
    photos = scenes.write_photos(tmp_path / "photos", range(12))
    shutil.copy(photos / "002.jpg", photos / "copy.jpg")
    library.add(photos, model=False)
    (photos / "005.jpg").unlink()  # too few for a compaction, so the columns keep a hole
    library.add(model=False)
    monkeypatch.setattr(export, "_CHUNK_BYTES", 5000)
    monkeypatch.setattr(export, "_CHUNK_ROWS", 4)

    export_features(library, tmp_path / "out", ["outline"])
    rows = list(csv.DictReader((tmp_path / "out" / "rows.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [int(row["row"]) for row in rows] == list(range(11))
    assert {row["path"][-7:]: row["files"] for row in rows} == {
        f"{seed:03d}.jpg": "2" if seed == 2 else "1" for seed in range(12) if seed != 5
    }
    expected = [outline.FEATURE.record(Inputs(working_pixels(library.thumbnail(row["id"])))) for row in rows]
    np.testing.assert_array_equal(np.load(tmp_path / "out" / "outline.npy", mmap_mode="r"), expected)


def test_every_stored_column_is_written_and_described(tagged, tmp_path):
    assert export_features(tagged, tmp_path) == stored_columns(tagged)
    described = json.loads((tmp_path / "features.json").read_text())
    with tagged.engine() as engine:
        stored = {name for (name,) in engine.connection.execute("SELECT name FROM feature_column")}
    assert {column["name"] for column in described} == stored - {"keys"}
    for column in described:
        array = np.load(tmp_path / column["file"])
        assert (list(array.shape), array.dtype.name) == (column["shape"], column["dtype"])


def test_bad_input(tagged, tmp_path, folder):
    with pytest.raises(InputError, match="no feature 'cells': choose from outline"):
        export_features(tagged, tmp_path / "out", ["cells"])
    assert not (tmp_path / "out").exists()
    with pytest.raises(InputError, match="cannot write"):
        export_features(tagged, folder / "0.png")
