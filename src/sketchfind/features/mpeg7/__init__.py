"""The five MPEG-7 colour and edge descriptors, with the arithmetic of the standard's reference software.

Each module has `describe`, which takes a picture's planes, and `record` where the index stores another form.
"""

from collections.abc import Callable

from sketchfind.arrays import Array
from sketchfind.features.feature import Feature
from sketchfind.features.mpeg7 import colour_layout as cl
from sketchfind.features.mpeg7 import colour_structure as cs
from sketchfind.features.mpeg7 import dominant_colour as dc
from sketchfind.features.mpeg7 import edge_histogram as eh
from sketchfind.features.mpeg7 import scalable_colour as sc
from sketchfind.features.mpeg7.planes import to_planes


def _feature(name: str, dtype: str, shape: tuple[int, ...], record: Callable[[Array], Array]) -> Feature:
    return Feature(name, "1", dtype, shape, lambda inputs: record(inputs.shared(to_planes)))


FEATURES = {
    "cs": _feature("cs", "u1", (256,), cs.describe),
    "sc": _feature("sc", "i2", (256,), sc.describe),
    "cl": _feature("cl", "u1", (sum(cl.USUAL_LENGTHS),), lambda planes: cl.record(cl.describe(planes))),
    "eh": _feature("eh", "i4", (150,), lambda planes: eh.record(eh.describe(planes))),
    "dc": _feature("dc", "f4", (4, dc.MAX_COLOURS), lambda planes: dc.record(dc.describe(planes))),
}
