"""What follows a first search, timed from Python at 250,000 pictures: stacks, time, suggestions and feedback.

The gallery repeats 10,000 photos, so every picture is in a stack of 25. Its dates and places are made up.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks import galleries
from benchmarks.common import drawings, median_ms, report, run_parts, seconds
from sketchfind import Library
from sketchfind.library.searching import Searching

SIZE, PAGE = 250_000, 60
TURNS = range(8)


def _actions(library: Searching, ids: list[str]) -> dict[str, Callable[[int], Any]]:
    """Each turn asks for something else, so that only what the whole library shares comes from a cache."""
    held = library.search(stack=True, hold=True)

    def listed(**query: Any) -> Any:
        return library.search(**{"limit": PAGE, "stack": True} | query)

    return {
        "the newest": lambda _: listed(stack=False),
        "the newest, stacked": lambda _: listed(),
        "a page far down": lambda turn: listed(stack=False, offset=SIZE // 2 + turn * PAGE),
        "a page of a held list": lambda turn: listed(listing=held.listing, offset=held.length * turn // 8),
        "one year": lambda turn: listed(filter=f"date:{2006 + turn}"),
        "a range of ten years": lambda turn: listed(filter=f"date:{2006 + turn}..{2015 + turn}"),
        "a month of every year": lambda turn: listed(filter=f"month:{1 + turn}"),
        "a place": lambda turn: listed(filter=f"place:=town{turn}"),
        "the timeline": lambda _: library.timeline(),
        "the timeline of a place": lambda turn: library.timeline(f"place:=town{10 + turn}"),
        "the shots before and after": lambda turn: library.neighbours(ids[turn]),
        "suggestions": lambda turn: library.suggest(
            f"rare dog on the beach in town{turn} july {2010 + turn}"
        ),
        "completions": lambda turn: library.complete_filter(f"town{turn}"),
        "one example": lambda turn: listed(like=ids[turn]),
        "two examples and one unwanted": lambda turn: listed(like=ids[turn : turn + 2], unlike=ids[turn + 2]),
    }


def actions(data: Path, work: Path) -> None:
    with Library(galleries.enlarged(data, work, SIZE)) as library:
        report("the first list by date in a process", f"{seconds(library.search):.2f} s")
        report("the first stacked list in a process", f"{seconds(lambda: library.search(stack=True)):.2f} s")
        ids = [entry.id for entry in galleries.real_pictures(library, 12)]
        for name, action in _actions(library, ids).items():
            report(name, f"{median_ms(action, TURNS):.1f} ms")


def stacking(data: Path, work: Path) -> None:
    """What stacks add to a search by sketch."""
    sketches = drawings(data, count=16)
    for index in galleries.known_item(data, work), galleries.enlarged(data, work, SIZE):
        with Library(index) as library:
            library.search(sketches[0], stack=True)
            times = {False: 0.0, True: 0.0}
            for sketch in sketches[1:]:
                for stack in times:
                    with library.engine() as engine:
                        engine.clear_cache()
                    times[stack] += seconds(lambda: library.search(sketch, stack=stack))  # noqa: B023
            report(
                f"a sketch among {len(library):,}, stacked",
                f"{1000 * times[True] / len(sketches[1:]):.0f} ms, {times[True] / times[False] - 1:+.1%} on unstacked",
            )


if __name__ == "__main__":
    run_parts(actions, stacking)
