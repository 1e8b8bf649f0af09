"""The model's identity and dimensions."""

REPOSITORY = "google/siglip2-base-patch16-224"
WEIGHTS_SHA256 = "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b"
"""The shipped constants were fitted to these weights, so no others are accepted."""

WIDTH = 768
PATCH = 16
GRID = 14
"""Patches along each side of a picture of the size that the model was trained on."""
TEXT_TOKENS = 64
TAPPED_LAYERS = (7, 9)
"""Middle layers know shape and pose. The last ones know only what a thing is."""
MERGED_AFTER = (4, 7, 9)
"""The layers after which like tokens merge. Any earlier, and they would lose their shapes."""
TOKENS_KEPT = {14: (160, 120, 96), 10: (84, 64, 50)}
"""After each of those, for a grid of patches with this side: a picture's, and the quick pass's."""
SKETCH_TOKENS_KEPT = (112, 84, 56)
"""Most of a sketch is blank paper."""
