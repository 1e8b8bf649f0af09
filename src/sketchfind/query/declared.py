"""Declares the parts of a query once, for the engine, the command line and the HTTP schema. Quick to import."""

from typing import Literal, NamedTuple, TypeAlias

MAX_EXAMPLES, MAX_TEXT = 16, 2000

Sort: TypeAlias = Literal["best", "newest", "oldest"]


class Part(NamedTuple):
    wording: str
    """What a message calls it."""
    help: str


PARTS = {
    "sketch": Part("a sketch", "A drawing: a picture, a photo of paper, SVG, InkML or stroke JSON."),
    "like": Part("an example", "An example picture. Several add up."),
    "unlike": Part("an unwanted example", "A picture that is not it. Those like it go down."),
    "text": Part(
        "words", "What the picture shows, in any major language. A -word pushes such pictures down."
    ),
    "filter": Part("a filter", "Tags, names, places and dates, as in: italy -night date:2019..2021"),
}
"""By the name that Python, the command line and HTTP give it."""

LAYOUT_HELP = {
    "sort": "By default best, or newest for a filter alone. By date, only the hits that fit are listed.",
    "stack": "One hit for a burst, for copies and edits, and for a clip or a document.",
    "fold": "One hit for identical copies and for RAW+JPEG pairs.",
    "per_clip": "The most hits from one clip, unless stacked; 0 is any number.",
}
