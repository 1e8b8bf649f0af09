"""The options of `idm`."""

from dataclasses import dataclass

from sketchfind.methods.shared_options import BETA, BLANK, SIZE
from sketchfind.search.method import Method
from sketchfind.search.options import Option, option


@dataclass(frozen=True)
class IdmOptions(Method):
    warp: int = option(3, Option("integer", "How many small pixels a line may be out of place.", 0, 5))
    context: int = option(
        3, Option("integer", "How many small pixels around each one must match with it.", 0, 3)
    )
    beta: int | tuple[int, int] = option((2, 50), BETA)
    blank: str = option("unknown", BLANK)
    size: int = option(32, SIZE)
    proportional: bool = option(
        False, Option("flag", "Keep the proportions, as the paper does, instead of squashing.")
    )
