import json
import time
from datetime import datetime
from pathlib import Path

import pytest

from sketchfind.media.blocks import MAX_BLOCK_BYTES
from sketchfind.media.metadata import Metadata, merge
from sketchfind.media.sidecars import find_sidecars, read_sidecar

LONG = "Screenshot_2019-06-06-07-29-51-123_com.example.app"


def pairs(*names):
    return {name: [Path(path).name for path in paths] for name, paths in find_sidecars("/p", names).items()}


@pytest.mark.parametrize(
    ("picture", "sidecar"),
    [
        ("a.jpg", "a.xmp"),
        ("a.jpg", "a.jpg.xmp"),
        ("IMG.1.CR2", "img.1.cr2.XMP"),
        ("caf\udce9.jpg", "caf\udce9.xmp"),
        ("a.MOV", "a.MOV.json"),
        ("a.jpg", "a.json"),
        ("a.jpg", "a.jpg.supplemental-metadata.json"),
        ("a.jpg", "a.jpg.supplemental-me.json"),
        ("a.jpg", "a.jpg.s.json"),
        ("a.jpg", "a.jpg..json"),
        ("a(1).jpg", "a.jpg(1).json"),
        ("a(1).jpg", "a(1).jpg.json"),
        ("a(2).jpg", "a.jpg.supplemental-metadata(2).json"),
        ("a-edited.jpg", "a.jpg.json"),
        ("a-bearbeitet(1).jpg", "a.jpg.suppl(1).json"),
        ("a(1)-edited.jpg", "a.jpg(1).json"),
        ("a(1)(2).jpg", "a(1).jpg(2).json"),
        ("a-modifie\u0301.jpg", "a.HEIC.supplemental-metadata.json"),
        ("a-編集済み.jpg", "a.jpg.json"),
        ("e\u0301.jpg", "é.jpg.json"),
        ("Peanut balls.jpg", "Peanut balls.supplemental-metadata.json"),
        ("2019.6.jpg", "2019.6.supplemental-metadata.json"),
        ("converted.jpg", "converted.png.json"),
        (f"{LONG[:43]}-edi.jpg", f"{LONG[:43]}.jp.json"),
        (f"{LONG[:46]}-.jpg", f"{LONG[:46]}.json"),
        (f"{LONG[:47]}(1).jpg", f"{LONG[:46]}.json"),
        (f"😀😀{LONG[:43]}.jpg", f"😀😀{LONG[:42]}.json"),
        (f"{'ä' * 47}.jpg", f"{'ä' * 46}.json"),
        (f"{LONG[:47]}.jpg", f"{LONG[:46]}.json"),
        (f"{LONG[:44]}.jpg", f"{LONG[:44]}.j.json"),
        (f"{LONG[:47]}(1).jpg", f"{LONG[:46]}(1).json"),
    ],
)
def test_names(picture, sidecar):
    assert pairs(picture, sidecar, "other.jpg", "a.txt", "metadata.json") == {picture: [sidecar]}


def test_copies_and_letter_case_keep_their_own():
    assert pairs("a.jpg", "a(1).jpg", "a(2).jpg", "a.jpg.json", "a.jpg(1).json") == {
        "a.jpg": ["a.jpg.json"],
        "a(1).jpg": ["a.jpg(1).json"],
    }
    assert pairs("a.jpg", "A.jpg", "a.xmp", "A.xmp") == {"a.jpg": ["a.xmp"], "A.jpg": ["A.xmp"]}


def test_the_most_specific_sidecar_comes_last():
    assert pairs("a.jpg.xmp", "a.xmp", "a.jpg.json", "a.jpg", "a.nef") == {
        "a.jpg": ["a.jpg.json", "a.xmp", "a.jpg.xmp"],
        "a.nef": ["a.xmp"],
    }


def test_nothing_to_find():
    assert pairs() == pairs("a.jpg", "im1.jpg") == pairs("a.xmp") == {}


def test_mirflickr(tmp_path):
    tags = tmp_path / "meta/tags/tags12.txt"
    tags.parent.mkdir(parents=True)
    tags.write_bytes("sky\r\nespaña\r\n\r\n".encode())
    assert find_sidecars(str(tmp_path), ["im1.jpg", "im12.jpg"]) == {"im12.jpg": [str(tags)]}
    assert read_sidecar(str(tags)) == Metadata(("sky", "españa"))


@pytest.mark.parametrize(("title", "expected"), [("IMG_1.JPG", ""), ("At St. Mary", "At St. Mary")])
def test_takeout(tmp_path, title, expected):
    noon = datetime(2020, 5, 17, 12)
    record = {"title": title, "photoTakenTime": {"timestamp": str(int(noon.timestamp()))}}
    record |= {"people": [{"name": "Marie Curie"}], "geoData": {"latitude": 0.0, "longitude": 0.0}}
    (tmp_path / "a.json").write_text(json.dumps(record | {"geoDataExif": {"latitude": 1.5, "longitude": -2}}))
    assert read_sidecar(str(tmp_path / "a.json")) == Metadata(
        (), expected, noon.isoformat(), people=("Marie Curie",), position=(1.5, -2), date_kind="utc"
    )


@pytest.mark.linux("tzset")
@pytest.mark.parametrize("zone", ["UTC", "WEST+12", "EAST-14"])
def test_the_cameras_clock_beats_takeouts_unless_that_was_corrected(tmp_path, monkeypatch, zone):
    (tmp_path / "a.json").write_text('{"photoTakenTime": {"timestamp": "1704051907"}}')
    with monkeypatch.context() as patch:
        patch.setenv("TZ", zone)
        time.tzset()
        takeout = read_sidecar(str(tmp_path / "a.json"))
    time.tzset()
    for clock in ("2024-01-01T09:45:07", "2023-12-31T07:45:07"):
        assert merge(Metadata(date=clock), takeout).date == clock
    assert merge(Metadata(date="2000-01-01T00:00:00"), takeout).date == takeout.date


@pytest.mark.parametrize("name", ["a.json", "a.xmp"])
@pytest.mark.parametrize(
    "content",
    [b"", b"\xff\xfe\0", b"[1]", b'{"title": "x"}', b"<a>", b"[" * 10**5, b" " * (MAX_BLOCK_BYTES + 1)],
    ids=range(7),
)
def test_other_content_is_empty(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_sidecar(str(tmp_path / name)) == Metadata()


def test_a_missing_sidecar_is_an_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        read_sidecar(str(tmp_path / "a.xmp"))


def test_other_pictures_do_not_borrow_a_record():
    assert pairs("a.jpg", "a.jpg.json", "a-sunset.jpg", "a-2.jpg", "a1.jpg", "a.png") == {
        "a.jpg": ["a.jpg.json"]
    }


def export(folder, uploads):
    """Name files as Takeout does. Gives the number of the upload that each picture and clip belongs to."""

    def write(stem, suffix, cut, content=""):
        numbered = (f"{stem[:cut]}{f'({number})' if number else ''}{suffix}" for number in range(99))
        name = next(name for name in numbered if not (folder / name).exists())
        (folder / name).write_text(content)
        return name

    owners = {}
    for number, (stem, suffix, companions) in enumerate(uploads):
        record = {"title": stem + suffix, "description": str(number), "photoTakenTime": {"timestamp": "9"}}
        write(f"{stem}{suffix}.supplemental-metadata", ".json", 46, json.dumps(record))
        for ending, kind in [("", suffix), *companions]:
            owners[write(stem + ending, kind, 51 - len(kind))] = str(number)
    return owners


LIVE, EDIT = ("", ".MP4"), ("-edited", ".jpg")


@pytest.mark.parametrize("length", [8, 20, *range(38, 51)])
@pytest.mark.parametrize(
    "uploads",
    [
        [("", ".jpg", [EDIT])],
        [("", ".HEIC", [LIVE]), ("", ".HEIC", [LIVE]), ("", ".HEIC", [LIVE])],
        [("", ".jpg", []), ("", ".png", []), ("", ".mp4", []), ("", ".jpg", [])],
        [("b", ".jpg", []), ("a", ".jpg", []), ("b", ".jpg", []), ("'", ".jpg", [])],
        [("(1)", ".jpg", []), ("(2)", ".jpg", [])],
    ],
    ids=["edit", "live", "formats", "endings", "numbered"],
)
def test_every_file_of_an_export_gets_its_record(tmp_path, length, uploads):
    owners = export(tmp_path, [(LONG[:length] + ending, *rest) for ending, *rest in uploads])
    found = find_sidecars(str(tmp_path), [path.name for path in tmp_path.iterdir()])
    assert {name: read_sidecar(*paths).title for name, paths in found.items()} == owners
