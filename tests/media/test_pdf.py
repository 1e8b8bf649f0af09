import random
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from media.samples import corner, difference, encode, only, pdf
from PIL import Image

from sketchfind.errors import MissingExtra, UnreadableFile
from sketchfind.media import decoding, formats
from sketchfind.media.metadata import Metadata, read_metadata
from sketchfind.media.pictures import content_of, open_picture, read_pictures

CORNER = "1 0 0 rg 0 240 360 240 re f"


def saying(*lines):
    return "BT /F 12 Tf 14 TL 50 300 Td " + " ".join(f"({line}) '" for line in lines) + " ET"


def test_each_page_is_a_picture_with_its_text():
    content = pdf([CORNER, *(saying(f"folio {number}", "crowned water-", "mark") for number in range(2, 10))])
    first, *others = read_pictures(content, area=6144)
    assert (first.page, first.width, first.height, first.text) == (1, 3000, 2000, "")
    assert difference(first.image, corner()) < 2
    assert [page.text for page in others] == [f"folio {page.page} crowned watermark" for page in others]


def test_a_scan_is_turned_and_cropped_as_the_page_says():
    assert difference(only(encode(corner(), "PDF"), area=6144).image, corner()) < 6
    picture = only(pdf([CORNER], "/MediaBox [0 0 9000 9000] /CropBox [0 0 720 480] /Rotate 90"), area=6144)
    assert (picture.page, picture.width, picture.height) == (None, 2000, 3000)
    assert difference(picture.image, corner().transpose(Image.Transpose.ROTATE_270)) < 2


def test_any_page_opens_larger_from_many_threads(tmp_path):
    path = tmp_path / "volume.pdf"
    path.write_bytes(b"mail header\n" + pdf(["", CORNER]))
    with ThreadPoolExecutor(4) as pool:
        for picture in pool.map(lambda _: open_picture(path, area=600 * 400, page=2), range(12)):
            assert picture.image.size == (600, 400)
            assert difference(picture.image, corner((600, 400))) < 1


def test_a_huge_page_has_a_bounded_size():
    assert only(pdf([""], "/MediaBox [0 0 9000000 1]")).image.size == (8000, 1)


def test_metadata(tmp_path):
    fields = "/Title (Deeds) /Subject (Of the mill) /Keywords (land; lease) /CreationDate (D:20190606072951+02'00')"
    (tmp_path / "a.pdf").write_bytes(
        pdf([""], trailer="/Info 9 0 R").replace(
            b"\nxref", b"\n9 0 obj <<%b>> endobj\nxref" % fields.encode()
        )
    )
    assert read_metadata(content_of(tmp_path / "a.pdf")) == Metadata(
        ("land", "lease"), "Deeds", "2019-06-06T07:29:51", "Of the mill", date_kind="digitised"
    )


def test_reasons(monkeypatch):
    lock = f"/Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O ({'o' * 32}) /U ({'u' * 32})>> /ID [(a) (a)]"
    with pytest.raises(UnreadableFile, match="password"):
        only(pdf([CORNER], trailer=lock))
    with pytest.raises(UnreadableFile, match="damaged"):
        only(pdf([CORNER])[:60])
    three = pdf([""] * 3)
    monkeypatch.setattr(decoding, "MAX_PAGES", 2)
    with pytest.raises(UnreadableFile, match="2 pages"):
        only(three)
    monkeypatch.setattr(formats, "find_spec", lambda _: None)
    with pytest.raises(MissingExtra, match="pdf"):
        only(three)


def test_a_broken_page_costs_only_itself():
    pages = list(read_pictures(pdf([CORNER] * 3).replace(b"5 0 R 7", b"99 0 R 7"), area=100))
    assert [(page.page, page.damage) for page in pages] == [(1, ""), (3, "1 of its 3 pages cannot be read")]


@pytest.mark.linux("the peak memory of a process")
def test_a_long_volume_takes_no_more_memory_than_a_short_one(tmp_path):
    bulk = zlib.compress(b"% " + random.Random(0).randbytes(100_000).hex().encode(), 0)
    for name, count in (("short", 10), ("long", 200)):  # 2 and 40 MB
        (tmp_path / name).write_bytes(pdf([bulk] * count))
    code = """if True:
        from pathlib import Path
        from sketchfind.media.pictures import content_of, digest_of, read_pictures
        for name in ("short", "long"):
            digest_of(content := content_of(Path(name)))
            assert all(page.image for page in read_pictures(content, area=10_000))
            print(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])"""
    short, long = map(int, subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).split())
    assert long < short + 5000  # KiB
