"""Apart from the features themselves, so that reporting on an index need not import them."""

from sketchfind.model.shapes import REPOSITORY, WEIGHTS_SHA256

_MODEL = f"{REPOSITORY} {WEIGHTS_SHA256[:12]}"

# Each names one fit of the constants that shape stored records. A test ties the name to the arrays.
LEARNED = f"{_MODEL}, constants 892155512006"
REGIONS = f"{_MODEL}, regions 1"
