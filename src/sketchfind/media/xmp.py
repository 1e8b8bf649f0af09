"""Reads the descriptive fields of an XMP packet."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from sketchfind.media.values import Fields, degrees

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_DC = "{http://purl.org/dc/elements/1.1/}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_HIERARCHY_SEPARATORS = {
    "{http://ns.adobe.com/lightroom/1.0/}hierarchicalSubject": "|",
    "{http://www.digikam.org/ns/1.0/}TagsList": "/",
    "{http://ns.microsoft.com/photo/1.0/}LastKeywordXMP": "/",
}
_XMP = "{http://ns.adobe.com/xap/1.0/}"
_EXIF = "{http://ns.adobe.com/exif/1.0/}"
_TIFF = "{http://ns.adobe.com/tiff/1.0/}"
_PHOTOSHOP = "{http://ns.adobe.com/photoshop/1.0/}"
_PROPERTIES = {
    "titles": [f"{_DC}title"],
    "dates": [f"{_EXIF}DateTimeOriginal", f"{_PHOTOSHOP}DateCreated"],
    "digitised_dates": [f"{_XMP}CreateDate", f"{_EXIF}DateTimeDigitized"],
    "captions": [f"{_DC}description", f"{_TIFF}ImageDescription", f"{_PHOTOSHOP}Headline"],
    "people": ["{http://iptc.org/std/Iptc4xmpExt/2008-02-29/}PersonInImage"],
    "makes": [f"{_TIFF}Make"],
    "models": [f"{_TIFF}Model"],
    "ratings": [f"{_XMP}Rating"],
    "towns": [f"{_PHOTOSHOP}City"],
    "regions": [f"{_PHOTOSHOP}State"],
    "countries": [f"{_PHOTOSHOP}Country"],
}
_REGION = "{http://www.metadataworkinggroup.com/schemas/regions/}"
_FACE_NAMES = (
    f"{_REGION}Name",
    "{http://ns.microsoft.com/photo/1.2/t/Region#}PersonDisplayName",
    "{http://ns.acdsee.com/regions/}Name",
)
_COORDINATE = re.compile(r"(-?\d+(?:\.\d*)?(?:,\d+(?:\.\d*)?){0,2}) ?([NSEW]?)")  # as in 41,53.4N


def read_xmp(packet: bytes) -> Fields:
    root = ElementTree.fromstring(packet.strip(b"\0 \t\r\n"), forbid_dtd=True)
    properties: defaultdict[str, list[str]] = defaultdict(list)
    # Deeper descriptions are about other things, such as the files that this one was made from.
    for rdf in islice(root.iter(f"{_RDF}RDF"), 1):
        for description in rdf:
            for name, value in description.attrib.items():
                properties[name].append(value)
            for element in description:
                properties[element.tag] += _values(element)
    fields: Fields = {
        field: [value for name in names for value in properties[name]] for field, names in _PROPERTIES.items()
    }
    fields["keywords"] = _keywords(properties)
    fields["people"] += _face_names(root)
    north, east = (_angles(properties[f"{_EXIF}GPS{axis}"]) for axis in ("Latitude", "Longitude"))
    fields["positions"] = list(zip(north, east, strict=False))
    return fields


def _angles(texts: list[str]) -> list[float]:
    matches = filter(None, (_COORDINATE.fullmatch(text.strip()) for text in texts))
    return [degrees(map(float, match[1].split(",")), match[2]) for match in matches]


def _face_names(root: Element) -> Iterator[str]:
    """A region's fields may be attributes or children. Regions also mark focus points and barcodes."""
    for element in root.iter():
        region = element.attrib | {child.tag: child.text or "" for child in element}
        if region.get(f"{_REGION}Type", "Face") in ("Face", "Pet"):
            yield from (region[name] for name in _FACE_NAMES if name in region)


def _values(element: Element) -> list[str]:
    items = sorted(element.iter(f"{_RDF}li"), key=lambda item: item.get(_LANGUAGE) != "x-default")
    return [item.text or "" for item in items or [element]]


def _keywords(properties: defaultdict[str, list[str]]) -> list[str]:
    chosen: list[str] = []
    automatic: set[str] = set()
    for name, separator in _HIERARCHY_SEPARATORS.items():
        for path in properties[name]:
            levels = path.split(separator)
            if levels[0] == "darktable" and len(levels) > 1:
                automatic.update(levels)
            else:
                chosen += levels
    # darktable repeats the levels of its own tree among the flat keywords.
    flat = [word for word in properties[f"{_DC}subject"] if not word.startswith("darktable|")]
    return [word for word in flat if word not in automatic] + chosen
