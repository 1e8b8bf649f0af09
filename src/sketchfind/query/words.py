"""Reads the words of a query."""

import re

from sketchfind.errors import InputError
from sketchfind.query.declared import MAX_EXAMPLES, MAX_TEXT

# Not the hyphen in "t-shirt", the dash in "a dog - running", or the sign of "-5".
UNWANTED = re.compile(r'(?<!\S)-(?:["“„]([^"“”]+)["”“]|([^\W\d_]\S*))')


def read_words(text: str) -> tuple[str, tuple[str, ...]]:
    """What the picture shows, and each `-word` or `-"few words"` that it does not."""
    text = " ".join(text.encode(errors="replace").decode().split())
    if len(text) > MAX_TEXT:
        raise InputError(f"the words are longer than {MAX_TEXT:,} characters")
    unwanted = tuple(dict.fromkeys(phrase or word.rstrip(",;.") for phrase, word in UNWANTED.findall(text)))
    if len(unwanted) > MAX_EXAMPLES:
        raise InputError(f"at most {MAX_EXAMPLES} words can have a minus")
    return " ".join(UNWANTED.sub("", text).split()), unwanted
