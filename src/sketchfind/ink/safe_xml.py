"""Parses untrusted XML: no entities, no outside references, and memory in proportion to the file."""

from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from sketchfind.errors import UnreadableFile

MAX_DEPTH = 100
MAX_ELEMENTS = 100_000
MAX_ATTRIBUTES = 600_000
_MAX_DECLARED_ATTRIBUTES = 100  # expat looks through all of them at each element


def parse_xml(data: bytes) -> Element:
    """The root element. Prefixes are dropped from all names, as writers often omit or misspell namespaces."""
    if data.count(b"=") > MAX_ATTRIBUTES:  # counted first, as one tag may hold them all
        raise UnreadableFile(f"has more than {MAX_ATTRIBUTES:,} attributes")
    tree = _BoundedTree()
    # Neither namespaces nor default attributes are expanded: one long value would be copied into every element.
    parser = expat.ParserCreate()
    parser.specified_attributes = parser.buffer_text = True
    parser.StartElementHandler = tree.start
    parser.EndElementHandler = tree.end
    parser.CharacterDataHandler = tree.builder.data
    parser.AttlistDeclHandler = tree.declare_attribute
    parser.EntityDeclHandler = _refuse_entity
    try:
        parser.Parse(data, True)
    except UnreadableFile:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:  # the last two come from unknown encodings
        raise UnreadableFile(f"malformed XML ({error})") from None
    return tree.builder.close()


def check_limits(depth: int, elements: int) -> None:
    if depth > MAX_DEPTH:
        raise UnreadableFile(f"elements are nested more than {MAX_DEPTH} deep")
    if elements > MAX_ELEMENTS:
        raise UnreadableFile(f"has more than {MAX_ELEMENTS:,} elements")


class _BoundedTree:
    def __init__(self) -> None:
        self.builder = TreeBuilder()
        self._depth = self._elements = self._declared = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        self._elements += 1
        check_limits(self._depth, self._elements)
        # Plain attributes come last, so that they win over an editor's own of the same name.
        names = sorted(attributes, key=lambda name: ":" not in name)
        local = {_local(name): attributes[name] for name in names if name.partition(":")[0] != "xmlns"}
        self.builder.start(_local(tag), local)

    def end(self, tag: str) -> None:
        self._depth -= 1
        self.builder.end(_local(tag))

    def declare_attribute(self, *_declaration: object) -> None:
        self._declared += 1
        if self._declared > _MAX_DECLARED_ATTRIBUTES:
            raise UnreadableFile(f"declares more than {_MAX_DECLARED_ATTRIBUTES} attributes")


def _refuse_entity(*_declaration: object) -> NoReturn:
    raise UnreadableFile("XML entities are not allowed")


def _local(name: str) -> str:
    return name.rpartition(":")[2]
