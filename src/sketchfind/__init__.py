"""Draw what you remember of a picture, and find it among yours."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sketchfind.errors import InputError as InputError
    from sketchfind.errors import SketchfindError as SketchfindError
    from sketchfind.evaluation.running import evaluate as evaluate
    from sketchfind.library import Library as Library
    from sketchfind.methods.arp import Arp as Arp
    from sketchfind.methods.arp_idm import ArpIdm as ArpIdm
    from sketchfind.methods.auto import Auto as Auto
    from sketchfind.methods.auto import Outline as Outline
    from sketchfind.methods.embedding import Embedding as Embedding
    from sketchfind.methods.fusion import Fusion as Fusion
    from sketchfind.methods.fusion import Mpeg7 as Mpeg7
    from sketchfind.methods.idm import Idm as Idm
    from sketchfind.methods.random import Random as Random
    from sketchfind.query.crops import Crop as Crop
    from sketchfind.search.hits import Hit as Hit
    from sketchfind.search.method import Method as Method

# Loaded on first use: decoder processes and `--help` import this package too.
_MODULES = {
    "errors": ("InputError", "SketchfindError"),
    "evaluation.running": ("evaluate",),
    "library": ("Library",),
    "methods.arp": ("Arp",),
    "methods.arp_idm": ("ArpIdm",),
    "methods.auto": ("Auto", "Outline"),
    "methods.embedding": ("Embedding",),
    "methods.idm": ("Idm",),
    "methods.random": ("Random",),
    "methods.fusion": ("Fusion", "Mpeg7"),
    "query.crops": ("Crop",),
    "search.hits": ("Hit",),
    "search.method": ("Method",),
}
__all__ = [name for names in _MODULES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
