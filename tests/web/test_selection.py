"""What is done with found pictures: the shortlist, one archive of several, and the file manager."""

import io
import json
import os
import shutil
import tracemalloc
import zipfile

import httpx
import pytest
import scenes
from PIL import Image
from servers import running, sketchfind, wait_until

from sketchfind import Library
from sketchfind.errors import InputError, NotFound
from sketchfind.store import shortlist
from sketchfind.web.app import create_app
from sketchfind.web.archive import zipped


@pytest.fixture
def photos(library, tmp_path):
    library.add(folder := scenes.write_photos(tmp_path / "photos", range(3)), model=False)
    return folder


@pytest.fixture
def api(library, photos):
    with running(create_app(library)) as url, httpx.Client(base_url=f"{url}/api", timeout=120) as client:
        yield client


def id_of(library, name):
    return library.search(filter=f"name:{name}")[0].id


def listed(library):
    return [entry.path.name for entry in library.shortlist.entries()]


def test_the_shortlist_is_one_for_python_http_and_the_command_line(library, photos, api):
    with library._database.writing():  # as during hours of indexing
        library.shortlist.add(*library.search(filter="name:000"))
        api.post(
            "/shortlist", json={"add": [id_of(library, "001"), id_of(library, "000")]}
        ).raise_for_status()
        assert sketchfind("shortlist", "add", photos / "002.jpg", "--index", library.path).returncode == 0
    with Library(library.path) as reopened:
        assert listed(reopened) == ["002.jpg", "001.jpg", "000.jpg"]
    answer = api.post("/shortlist", json={"remove": [id_of(library, "001")]}).json()
    printed = json.loads(sketchfind("shortlist", "list", "--json", "--index", library.path).stdout)
    assert (
        [each["id"] for each in answer["pictures"]]
        == [each["id"] for each in printed]
        == library.shortlist.ids()
    )
    library.shortlist.clear()
    assert api.get("/shortlist").json() == {"pictures": [], "missing": 0}


def test_the_shortlist_follows_a_move_and_outlasts_an_absence(library, photos, api, tmp_path):
    library.shortlist.add(photos / "000.jpg", photos / "001.jpg")
    (photos / "000.jpg").rename(photos / "renamed.jpg")
    (photos / "001.jpg").rename(tmp_path / "away.jpg")
    library.add(model=False)
    assert (listed(library), api.get("/shortlist").json()["missing"]) == (["renamed.jpg"], 1)
    (tmp_path / "away.jpg").rename(photos / "back.jpg")
    library.add(model=False)
    assert listed(library) == ["back.jpg", "renamed.jpg"]


def test_the_shortlist_follows_an_edit_but_passes_to_no_other_picture(library, photos):
    dated = Image.Exif()
    dated.get_ifd(0x8769)[0x9003] = "2019:07:14 10:30:00"
    scenes.photo(2).save(photos / "002.jpg", exif=dated)
    library.add(model=False)
    library.shortlist.add(*sorted(photos.iterdir()))
    (photos / "000.jpg").rename(rated := photos / "rated.jpg")
    library.add(model=False)
    assert listed(library) == ["002.jpg", "001.jpg", "rated.jpg"]
    rated.write_bytes(rated.read_bytes().replace(b"\xff\xd8", b"\xff\xd8\xff\xfe\x00\x07stars", 1))
    scenes.photo(9).save(photos / "001.jpg")
    scenes.photo(2).crop((40, 40, 400, 300)).save(photos / "002.jpg", exif=dated)
    library.add(model=False)
    assert listed(library) == ["002.jpg", "rated.jpg"]
    assert library.shortlist.ids()[::2] == [id_of(library, "002"), id_of(library, "rated")]


def test_a_refused_addition_adds_nothing(library, photos, monkeypatch):
    for unknown in ("0" * 24, photos / "none.jpg"):
        with pytest.raises(NotFound):
            library.shortlist.add(photos / "000.jpg", unknown)
    monkeypatch.setattr(shortlist, "MAX_PICTURES", 2)
    with pytest.raises(InputError, match="at most 2"):
        library.shortlist.add(*photos.iterdir())
    assert library.shortlist.ids() == []


def test_several_pictures_come_as_one_archive(library, photos, api):
    (photos / "other").mkdir()
    scenes.photo(5).save(photos / "other" / "000.JPG")
    scenes.photo(6).save(photos / "scan.tif", save_all=True, append_images=[scenes.photo(7)])
    library.add(model=False)
    ids = [hit.id for hit in sorted(library.search(filter="kind:photo"), key=lambda hit: hit.path)]
    (photos / "001.jpg").unlink()
    prepared = api.post("/archives", json={"ids": ids}).json()
    assert (prepared["files"], prepared["offline"]) == (4, 1)
    (photos / "002.jpg").unlink()
    with zipfile.ZipFile(io.BytesIO(api.get(prepared["url"].removeprefix("api")).content)) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            "000.jpg": (photos / "000.jpg").read_bytes(),
            "000 (2).JPG": (photos / "other" / "000.JPG").read_bytes(),
            "scan.tif": (photos / "scan.tif").read_bytes(),
            "missing files.txt": b"002.jpg",
        }
    assert api.post("/archives", json={"ids": ids[1:3]}).json()["kind"] == "offline"
    assert api.get("/archives/unknown").status_code == 404


@pytest.mark.linux("odd names")
def test_an_archive_is_streamed_and_its_names_suit_any_system(tmp_path):
    with (large := tmp_path / "clip.mp4").open("wb") as stream:
        stream.truncate(50 * 2**20)
    tracemalloc.start()
    size = sum(map(len, zipped([large])))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (size > 50 * 2**20, peak < 5 * 2**20) == (True, True)
    (odd := tmp_path / os.fsdecode(b"..\\caf\xe9:\n.jpg")).touch()
    os.utime(odd, (0, 0))  # before ZIP's dates begin
    assert zipfile.ZipFile(io.BytesIO(b"".join(zipped([odd])))).namelist() == [".._caf___.jpg"]


@pytest.mark.linux("a stand-in file manager")
def test_the_chosen_copy_is_shown_in_the_file_manager(library, photos, api, tmp_path, monkeypatch):
    copy = shutil.copy(photos / "000.jpg", photos / "z, $(copy).jpg")
    library.add(model=False)
    (programs := tmp_path / "programs").mkdir()
    monkeypatch.setenv("PATH", str(programs))
    route = f"/pictures/{id_of(library, '000')}/reveal"

    def arguments_of(name):
        (programs / name).write_text('#!/bin/sh\nprintf "%s\\n" "$@" > "$0.said"\n')
        (programs / name).chmod(0o755)
        api.post(route, json={"path": str(copy)}).raise_for_status()
        said = programs / f"{name}.said"
        return wait_until(lambda: said.exists() and said.read_text().splitlines())

    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    assert (api.get("/status").json()["may"]["reveal"], api.post(route).status_code) == (False, 403)
    monkeypatch.setenv("DISPLAY", "stand-in")
    assert "no file manager" in api.post(route).json()["detail"]
    assert arguments_of("xdg-open") == [str(photos)]
    assert f"array:string:{photos.as_uri()}/z%2C%20%24%28copy%29.jpg" in arguments_of("dbus-send")
