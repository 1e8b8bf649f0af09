"""Reads keywords, titles and dates from an XMP packet."""

from collections import defaultdict
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_DC = "{http://purl.org/dc/elements/1.1/}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_HIERARCHY_SEPARATORS = {
    "{http://ns.adobe.com/lightroom/1.0/}hierarchicalSubject": "|",
    "{http://www.digikam.org/ns/1.0/}TagsList": "/",
    "{http://ns.microsoft.com/photo/1.0/}LastKeywordXMP": "/",
}
_DATES = (
    "{http://ns.adobe.com/exif/1.0/}DateTimeOriginal",
    "{http://ns.adobe.com/photoshop/1.0/}DateCreated",
)


def read_xmp(packet: bytes) -> tuple[list[str], list[str], list[str]]:
    """The keywords (one for each level of a hierarchy), then titles and dates, each best first."""
    root = ElementTree.fromstring(packet.strip(b"\0 \t\r\n"), forbid_dtd=True)
    properties: defaultdict[str, list[str]] = defaultdict(list)
    # Deeper descriptions are about other things, such as the files that this one was made from.
    for rdf in root.iter(f"{_RDF}RDF"):
        for description in rdf:
            for name, value in description.attrib.items():
                properties[name].append(value)
            for element in description:
                properties[element.tag] += _values(element)
    dates = [date for name in _DATES for date in properties[name]]
    return _keywords(properties), properties[f"{_DC}title"], dates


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
