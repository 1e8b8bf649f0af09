"""Parses untrusted XML: no entities, no outside references, bounded size."""

import io
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from sketchfind.errors import UnreadableFile

MAX_DEPTH = 100
MAX_ELEMENTS = 100_000


def parse_xml(data: bytes) -> Element:
    """The root element. Namespaces are dropped from all names, as writers often omit or misspell them."""
    depth = elements = 0
    try:
        for event, element in iterparse(io.BytesIO(data), events=("start", "end")):
            if event == "start":
                depth, elements = depth + 1, elements + 1
                check_limits(depth, elements)
            else:
                depth -= 1
                element.tag = _local(element.tag)
                # Plain attributes come last, so that they win over an editor's own of the same name.
                names = sorted(element.attrib, key=lambda name: not name.startswith("{"))
                element.attrib = {_local(name): element.attrib[name] for name in names}
    except UnreadableFile:
        raise
    except DefusedXmlException:
        raise UnreadableFile("XML entities are not allowed") from None
    except (ParseError, LookupError, ValueError) as error:  # the last two come from unknown encodings
        raise UnreadableFile(f"malformed XML ({error})") from None
    root: Element = element
    return root


def check_limits(depth: int, elements: int) -> None:
    if depth > MAX_DEPTH:
        raise UnreadableFile(f"elements are nested more than {MAX_DEPTH} deep")
    if elements > MAX_ELEMENTS:
        raise UnreadableFile(f"has more than {MAX_ELEMENTS:,} elements")


def _local(name: str) -> str:
    return name.rpartition("}")[2]
