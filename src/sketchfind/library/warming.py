"""Runs each kind of search once, so that no user waits for a model to load or a kernel to compile."""

from contextlib import suppress

import numpy as np

from sketchfind.errors import InputError
from sketchfind.ink.drawing import Drawing, Label, Stroke
from sketchfind.methods.arp import Arp
from sketchfind.methods.auto import Auto
from sketchfind.methods.idm import Idm
from sketchfind.methods.registry import method_named
from sketchfind.search.engine import Engine

_LINE = [[2.0, 2.0], [8.0, 3.0], [5.0, 8.0]]
_STROKES = [Stroke(points=_LINE), Stroke(points=_LINE, tool="paint"), Stroke(points=_LINE, tool="empty")]


def warm_up(engine: Engine, *, rare: bool) -> None:
    """Ready the default method, and with `rare` the others."""
    drawing = Drawing(width=10, height=10, strokes=_STROKES, labels=[Label(text="a", box=(2, 2, 8, 8))])
    example = np.eye(16, dtype=bool)
    with suppress(InputError):  # the index lacks some feature, which a real search will say
        engine.rank(engine.query(drawing, text="a"), Auto(), keep=1)
        if rare:
            for method in (Arp(beta=25), *(Idm(warp=0, context=context, beta=25) for context in range(4))):
                engine.rank(engine.query(drawing), method, keep=1)
            for name in ("mpeg7", "picturefinder"):
                engine.rank(engine.query(like=example), method_named(name), keep=1)
