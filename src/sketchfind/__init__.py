"""Draw what you remember of a picture, and find it among yours."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sketchfind.errors import InputError as InputError
    from sketchfind.errors import SketchfindError as SketchfindError
    from sketchfind.library import Library as Library
    from sketchfind.search.fusion import Fusion as Fusion
    from sketchfind.search.fusion import Mpeg7 as Mpeg7
    from sketchfind.search.hits import Hit as Hit
    from sketchfind.search.method import Method as Method
    from sketchfind.search.methods import Arp as Arp
    from sketchfind.search.methods import ArpIdm as ArpIdm
    from sketchfind.search.methods import Auto as Auto
    from sketchfind.search.methods import Idm as Idm
    from sketchfind.search.methods import Outline as Outline
    from sketchfind.search.methods import Random as Random

# Loaded on first use: decoder processes and `--help` import this package too.
_MODULES = {
    "errors": ("InputError", "SketchfindError"),
    "library": ("Library",),
    "search.fusion": ("Fusion", "Mpeg7"),
    "search.hits": ("Hit",),
    "search.method": ("Method",),
    "search.methods": ("Arp", "ArpIdm", "Auto", "Idm", "Outline", "Random"),
}
__all__ = [name for names in _MODULES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
