"""A change costs what it touched."""

import os
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pytest
import scenes
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from watchfiles import Change

from sketchfind import Library
from sketchfind.indexing.decoder import Decoder
from sketchfind.indexing.survey import Survey
from sketchfind.indexing.watching import Watcher

FOLDERS = ["", "a", "a/b", "a/b/c", "d"]


def write_tree(root):
    for seed, name in enumerate(FOLDERS):
        scenes.write_photos(root / name, [seed])
    return root


def scan_changes(library, *paths):
    with library._indexing(None, None, model=False) as run:
        run.scan(changed=set(map(str, paths)))
    return run.report


def paths(library):
    return sorted(hit.path for hit in library.search(filter="kind:photo", limit=None))


def test_only_the_touched_folders_are_compared(library, tmp_path, monkeypatch):
    root = write_tree(tmp_path / "photos")
    library.add(root, scenes.write_photos(tmp_path / "other", [8]), model=False)
    compared, compare = [], Survey._compare
    monkeypatch.setattr(
        Survey,
        "_compare",
        lambda self, listing, *rest: compared.append(Path(listing.path)) or compare(self, listing, *rest),
    )
    scenes.write_photos(root / "a/b", [9])
    assert scan_changes(library, root / "a/b/009.jpg").added == 1
    assert (compared, len(library)) == ([root / "a/b"], 7)


@settings(max_examples=6)
@given(st.lists(st.tuples(*[st.sampled_from(FOLDERS[1:])] * 2, st.booleans()), min_size=1, max_size=3))
def test_scans_of_the_changes_leave_nothing_for_a_full_scan(steps):
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "index")) as library:
        root = write_tree(Path(scratch, "photos"))
        library.add(root, model=False)
        for number, (source, target, deletes) in enumerate(steps):
            old, new = root / source, root / target / f"moved {number}"
            if old.exists() and new.parent.exists() and not new.is_relative_to(old):
                old.rename(new)
                scan_changes(library, old, new)
            elif old.exists() and deletes:
                shutil.rmtree(old)
                scan_changes(library, old)
        assert paths(library) == sorted(root.rglob("*.jpg"))


def test_only_pictures_their_sidecars_and_folders_set_off_a_scan(tmp_path):
    root = write_tree(tmp_path / "photos")
    watcher = Watcher(root / "index", lambda path: path == str(root / "gone"))
    watcher._real_roots = {root: root}
    mattering = {
        "a/001.jpg": Change.modified,
        "a/001.xmp": Change.deleted,
        "d": Change.added,
        "gone": Change.deleted,
    }
    others = {"catalog.lrcat": Change.modified, "catalog.lrcat-journal": Change.deleted, "a": Change.modified}
    others |= dict.fromkeys(["state.json", "index/a.jpg", "x.lrdata/a.jpg", ".cache/a.jpg"], Change.added)
    events = [(change, str(root / name)) for name, change in (mattering | others).items()]
    assert set(watcher._that_matter(events)) == {str(root / name) for name in mattering}


@pytest.fixture
def read(monkeypatch):
    """The names of the files that are read in full."""
    names, read = [], Decoder.read
    monkeypatch.setattr(
        Decoder, "read", lambda self, path, *rest: names.append(Path(path).name) or read(self, path, *rest)
    )
    return names


@pytest.mark.linux("change times")
def test_permissions_and_hard_links_cost_no_reading_but_a_hidden_retouch_is_found(library, tmp_path, read):
    root = scenes.write_photos(tmp_path / "photos", [1])
    Image.fromarray(np.asarray(scenes.photo(2))).save(scan := root / "scan.tif")
    library.add(root, model=False)
    read.clear()
    for change in (lambda path: path.chmod(0o600)), (lambda path: os.link(path, tmp_path / path.name)):
        for path in root.iterdir():
            change(path)
        assert (library.add(model=False).added, read) == (0, [])
    before = scan.stat()
    with scan.open("r+b") as file:
        file.seek(before.st_size * 5 // 8)
        file.write(b"retouched")
    os.utime(scan, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (library.add(model=False).added, read) == (1, ["scan.tif"])
