"""Apart from the features themselves, so that reporting on an index need not import them."""

from sketchfind.model.shapes import REPOSITORY, WEIGHTS_SHA256

CONSTANTS_SHA256 = "892155512006"
"""The start of the hash of `constants.npz`. `python -m fitting` prints it, and a test compares it."""

LEARNED = f"{REPOSITORY} {WEIGHTS_SHA256[:12]}, constants {CONSTANTS_SHA256}"
