import json
import random
import struct

import pytest
from media import samples
from media.samples import box
from PIL import Image, PngImagePlugin

from sketchfind.media.metadata import Metadata, Place, from_xmp, merge, read_metadata, tidy
from sketchfind.media.sidecars import read_sidecar

DATE = "2019-06-06T07:29:51"
XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:lr="http://ns.adobe.com/lightroom/1.0/"
 xmlns:ps="http://ns.adobe.com/photoshop/1.0/" ps:DateCreated="2001-02-03T04:05+09:00">
<dc:title><rdf:Alt><rdf:li xml:lang="de">Hafen</rdf:li><rdf:li xml:lang="x-default">Harbour</rdf:li></rdf:Alt>
</dc:title><dc:subject><rdf:Bag><rdf:li>AC/DC</rdf:li><rdf:li>東京</rdf:li></rdf:Bag></dc:subject>
<lr:hierarchicalSubject><rdf:Bag><rdf:li>Places|東京</rdf:li></rdf:Bag></lr:hierarchicalSubject>
</rdf:Description></rdf:RDF></x:xmpmeta>""".encode()
FROM_XMP = Metadata(("AC/DC", "東京", "Places"), "Harbour", "2001-02-03T04:05:00")
FROM_BOTH = Metadata(("boat", "sea", *FROM_XMP.tags), "Harbour", DATE)


def exif():
    fields = Image.Exif()
    fields[0x9C9E] = "boat; sea\0".encode("utf-16-le")
    fields[0x8769] = {0x9003: "2019:06:06 07:29:51"}
    return fields.tobytes()


def encode(kind, **options):
    return samples.encode(samples.corner(), kind, **options)


def iptc(*fields):
    return b"".join(struct.pack(">BBBH", 0x1C, 2, number, len(value)) + value for number, value in fields)


def test_every_sample_has_its_expected_metadata(data):
    for name, expected in json.loads((data / "formats/expected.json").read_bytes()).items():
        path = data / "formats" / name
        found = read_sidecar(str(path)) if expected.get("sidecar") else read_metadata(path.read_bytes(), name)
        if expected["format"] == "JSON":
            assert found.title == expected["description"]
            assert found.date.startswith("2011-11-0")
            continue
        fields = expected.get("keywords", {})
        tags = {
            *expected.get("iptc_keywords_as_utf8", fields.get("iptc", [])),
            *fields.get("xmp_subject", []),
        }
        for key, separator in (("lr_hierarchical", "|"), ("digikam_tags", "/")):
            tags.update(level for path in fields.get(key, []) for level in path.split(separator))
        tags.update(filter(None, fields.get("xp_keywords", "").split(";")))
        assert sorted(found.tags) == (["Folk"] if "darktable" in name else sorted(tags)), name
        assert found.title == expected.get("title", ""), name
        taken = found.date if found.date and found.date_kind == "taken" else ""
        assert taken == expected.get("date", "")[:19].replace(":", "-", 2).replace(" ", "T"), name


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "AVIF", "HEIF"])
def test_exif_and_xmp(kind):
    assert read_metadata(encode(kind, exif=exif(), xmp=XMP)) == FROM_BOTH


@pytest.mark.parametrize("big", [False, True])
def test_tiff_holds_xmp_and_iptc(big):
    content = encode("TIFF", big_tiff=big, tiffinfo={700: XMP, 33723: iptc((25, b"scan"))})
    assert read_metadata(content) == merge(Metadata(("scan",)), FROM_XMP)


def test_png_text():
    text = PngImagePlugin.PngInfo()
    text.add_text("Title", "Café", zip=True)
    text.add_itxt("Keywords", "скалы, sea")
    assert read_metadata(encode("PNG", pnginfo=text)) == Metadata(("скалы", "sea"), "Café")


def test_png_blocks_after_the_pixels():
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", XMP.decode(), zip=True)
    text.add_text("Raw profile type exif", f"\nexif\n{len(exif())}\n{exif().hex()}\n")
    content = encode("PNG", pnginfo=text)
    pixels = content.index(b"IDAT") - 4
    assert read_metadata(content[:33] + content[pixels:-12] + content[33:pixels] + content[-12:]) == FROM_BOTH


def test_jxl_boxes_plain_and_compressed():
    packed = pytest.importorskip("brotli").compress(XMP)
    start = box(b"JXL ", b"\r\n\x87\n") + box(b"Exif", bytes(4) + exif()[6:])
    assert read_metadata(start + box(b"xml ", XMP)) == FROM_BOTH
    assert read_metadata(start + box(b"brob", b"xml " + packed)) == FROM_BOTH


def test_raw_containers():
    jpeg = encode("JPEG", exif=exif(), xmp=XMP)
    fuji = b"FUJIFILMCCD-RAW".ljust(84) + struct.pack(">II", 92, len(jpeg)) + jpeg
    canon = box(b"uuid", bytes.fromhex("85c0b687820f11e08111f4ce462b6a48") + box(b"CMT1", exif()[6:]))
    assert read_metadata(fuji) == FROM_BOTH
    assert read_metadata(box(b"ftyp", b"crx ") + box(b"moov", canon)).date == DATE


def test_iptc_in_either_encoding():
    records = iptc((5, b"Caf\xe9"), (25, "Výlet".encode()), (55, b"20190606"), (60, b"072951+0200"))
    segment = b"Photoshop 3.0\08BIM\4\4\0\0" + struct.pack(">I", len(records)) + records
    content = b"\xff\xd8\xff\xed" + struct.pack(">H", len(segment) + 2) + segment + encode("JPEG")[2:]
    assert read_metadata(content) == Metadata(("Výlet",), "Café", DATE)


def test_damaged_xmp_leaves_the_rest():
    assert read_metadata(encode("JPEG", exif=exif(), xmp=XMP[:-9])) == Metadata(("boat", "sea"), "", DATE)


def test_xml_entities_are_refused():
    assert from_xmp(b'<!DOCTYPE x [<!ENTITY a "b">]>' + XMP) == Metadata()


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "PNG", "TIFF", "AVIF"])
def test_damage_never_raises(kind):
    content, chance = encode(kind, exif=exif(), xmp=XMP), random.Random(0)
    for _ in range(300):
        damaged = bytearray(content[: chance.choice([None, chance.randrange(1, len(content))])])
        for _ in range(6):
            damaged[chance.randrange(min(len(damaged), chance.choice([200, 9999])))] = chance.randrange(256)
        read_metadata(bytes(damaged))


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2019:06:06 07:29:51.180", DATE),
        ("2019-06-06T07:29:51Z", DATE),
        ("1950", "1950-01-01T00:00:00"),
        ("0000:00:00 00:00:00", None),
        ("    :  :     :  :  ", None),
        ("2019:13:45 00:00:00", None),
    ],
)
def test_dates(text, date):
    assert tidy(dates=[text]).date == date


def test_merge():
    merged = merge(Metadata(("Sea", "boat"), "old", DATE), Metadata(("sea", "sky"), "new"), Metadata())
    assert merged == Metadata(("Sea", "boat", "sky"), "new", DATE)


def xmp(attributes="", content=""):
    spaces = {
        "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
        "dc": "http://purl.org/dc/elements/1.1/",
        "xmp": "http://ns.adobe.com/xap/1.0/",
        "exif": "http://ns.adobe.com/exif/1.0/",
        "ps": "http://ns.adobe.com/photoshop/1.0/",
        "rs": "http://www.metadataworkinggroup.com/schemas/regions/",
        "mp": "http://ns.microsoft.com/photo/1.2/t/Region#",
    }
    declared = " ".join(f'xmlns:{prefix}="{address}"' for prefix, address in spaces.items())
    return f"<rdf:RDF {declared}><rdf:Description {attributes}>{content}</rdf:Description></rdf:RDF>".encode()


def test_xmp_caption_faces_rating_and_place():
    packet = xmp(
        f'xmp:CreateDate="{DATE}" xmp:Rating="4" ps:City="Lima"'
        ' exif:GPSLatitude="12,3.0S" exif:GPSLongitude="77,1,48W"',
        """<dc:description><rdf:Alt><rdf:li>Picnic</rdf:li></rdf:Alt></dc:description><rs:Regions><rdf:Bag>
        <rdf:li><rdf:Description rs:Name="Marie" rs:Type="Face"/></rdf:li>
        <rdf:li rdf:parseType="Resource"><rs:Name>Pierre</rs:Name></rdf:li>
        <rdf:li rs:Name="4006381333931" rs:Type="BarCode"/><rdf:li mp:PersonDisplayName="Irène"/>
        </rdf:Bag></rs:Regions>""",
    )
    assert from_xmp(packet) == Metadata(
        date=DATE,
        date_kind="digitised",
        caption="Picnic",
        people=("Marie", "Pierre", "Irène"),
        rating=4,
        position=(-12.05, -77.03),
        place=Place("Lima"),
    )


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF"])
def test_exif_position_camera_and_caption(kind):
    fields = Image.Exif()
    fields.update({0x10E: "Picnic", 0x10F: "NIKON CORPORATION", 0x110: "NIKON D750", 0x4746: 3})
    fields[0x8825] = {1: "S", 2: (12.0, 3.0, 0.0), 3: "W", 4: (77.0, 1.0, 48.0)}
    expected = Metadata(caption="Picnic", camera="NIKON D750", rating=3, position=(-12.05, -77.03))
    assert read_metadata(encode(kind, exif=fields.tobytes())) == expected


def test_iptc_caption_and_place():
    records = iptc((120, b"Picnic"), (90, b"Lima"), (101, b"Peru")) + b"damage"
    found = read_metadata(encode("TIFF", tiffinfo={33723: records}))
    assert found == Metadata(caption="Picnic", place=Place("Lima", "", "Peru"))


def test_what_cameras_write_for_nothing_is_dropped():
    captions = ["OLYMPUS DIGITAL CAMERA  ", "SONY DSC", "DCIM\\100MEDIA\\DJI_0001.JPG", "oznor", "   "]
    positions = [(0.0, 0.0), (float("nan"), 1.0), (91.0, 0.0)]
    assert tidy(captions=captions, positions=positions, ratings=["0", "99", "nan"]) == Metadata()


def test_when_a_file_was_made_gives_way_to_when_it_was_taken():
    taken, scanned = Metadata(date="1950-01-01T00:00:00"), from_xmp(xmp(f'xmp:CreateDate="{DATE}"'))
    assert merge(taken, scanned) == merge(scanned, taken) == taken


def test_metadata_survives_json():
    full = Metadata(("a",), "b", DATE, "c", ("d",), "e", -1, (1.5, -2.5), Place("f", "g", "h"), "utc")
    assert Metadata.from_dict(json.loads(json.dumps(full.as_dict() | {"newer": 1}))) == full
    assert Metadata().as_dict() == {}


def test_endless_text_is_cut():
    found = tidy(titles=["a" * 10**5], captions=["b" * 10**5], makes=["," * 10**5], models=["c" * 10**5])
    assert (len(found.title), len(found.caption), len(found.camera)) == (4000, 4000, 129)
