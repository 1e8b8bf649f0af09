"""The one list of methods: ours, and those that other packages add through an entry point."""

from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Any

from sketchfind.errors import InputError, SketchfindError
from sketchfind.search.method import Method

ENTRY_POINT_GROUP = "sketchfind.methods"
PAPER_PAIRS = ("eh+cs", "eh+sc", "eh+cl", "eh+dc")

# Loaded as added methods are, since a fusion finds its members here.
_BUILT_IN = (
    "auto:Auto",
    "auto:Outline",
    "arp:Arp",
    "idm:Idm",
    "arp_idm:ArpIdm",
    "descriptors:ColourStructure",
    "descriptors:ScalableColour",
    "descriptors:ColourLayout",
    "descriptors:EdgeHistogram",
    "descriptors:DominantColour",
    "fusion:Mpeg7",
    "descriptors:PictureFinder",
    "descriptors:Hog",
    "descriptors:Tensor",
    "embedding:Embedding",
    "tags:Tags",
    "fusion:Fusion",
    "random:Random",
)


@cache
def all_methods() -> dict[str, type[Method]]:
    built_in = (resolve_name(f"sketchfind.methods.{place}") for place in _BUILT_IN)
    found = {method.name: method for method in built_in}
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            method = entry.load()
        except Exception as error:
            raise SketchfindError(f"the added method {entry.value} does not load: {error}") from error
        found.setdefault(method.name, method)
    return found


def method_named(name: str, **options: Any) -> Method:
    """The method with these options, checked. `a+b` is the fusion of `a` and `b`."""
    name = name.strip().lower()
    if "+" in name:
        name, options = "fusion", {"measures": name} | options
    if name not in all_methods():
        raise InputError(
            f"there is no method {name!r}: choose from {', '.join([*all_methods(), *PAPER_PAIRS])}"
        )
    method = all_methods()[name]
    if unknown := [option for option in options if option not in method.options()]:
        raise InputError(f"{name} has no option {unknown[0]}: it has {', '.join(method.options()) or 'none'}")
    return method(**options)


def as_method(method: Method | str) -> Method:
    """A name stands for its method with the default options."""
    return method_named(method) if isinstance(method, str) else method
