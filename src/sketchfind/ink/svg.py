"""Renders an untrusted SVG with resvg."""

import io
import subprocess
import sys
from xml.etree.ElementTree import Element, tostring

from PIL import Image

from sketchfind.errors import UnreadableFile
from sketchfind.ink.safe_xml import check_limits

MAX_SECONDS = 10

_SIDE = 1000
_PICTURE_TAGS = ("image", "feImage")  # the elements for which resvg opens files


def render_svg(root: Element) -> Image.Image:
    """The picture of a tree from `parse_xml`, on transparency."""
    _isolate(root)
    _check_expansion(root)
    # Filters, patterns, dashes and CSS variables can take any time or memory, and native code that runs out of either
    # cannot be interrupted. A process of its own can be.
    command = [sys.executable, "-P", "-m", "sketchfind.ink.svg_renderer", str(_SIDE)]
    try:
        run = subprocess.run(command, input=tostring(root), capture_output=True, timeout=MAX_SECONDS)
    except subprocess.TimeoutExpired:
        raise UnreadableFile(f"the SVG takes more than {MAX_SECONDS} seconds to draw") from None
    if run.returncode:
        reason = run.stdout.decode(errors="replace") or "the renderer gave up"
        raise UnreadableFile(f"the SVG cannot be drawn ({reason})")
    return Image.open(io.BytesIO(run.stdout))


def _isolate(root: Element) -> None:
    """Remove all that points outside the file."""
    for element in root.iter():
        element[:] = [child for child in element if child.tag not in _PICTURE_TAGS]
        if not element.get("href", "#").startswith("#"):
            del element.attrib["href"]


def _check_expansion(root: Element) -> None:
    """Apply the XML limits to the tree as it is once every `use` is replaced by its target."""
    targets: dict[str, list[Element]] = {}
    for element in root.iter():
        if "id" in element.attrib:
            targets.setdefault(f"#{element.get('id')}", [element])
    pending = [(root, 1)]
    elements = 1
    while pending:
        element, depth = pending.pop()
        children = targets.get(element.get("href", ""), []) if element.tag == "use" else element
        elements += len(children)
        check_limits(depth, elements)
        pending += [(child, depth + 1) for child in children]
