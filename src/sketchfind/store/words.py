"""Splits text into the words that are stored and searched, so that both sides agree."""

import re
import unicodedata
from collections.abc import Iterable

_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\ufe00-\ufe0f\ud800-\udfff]")
# Letters that people type without their stroke, though Unicode does not decompose them.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
# Scripts without spaces (Thai, Lao, Burmese, Khmer, kana, Han, Hangul's particles) and emoji: each character
# is a word, and a longer term is found as a phrase.
_SINGLE = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2600-\u27bf\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\U0001f000-\U0003ffff"
)
_INDIC = "\u0900-\u0963\u0971-\u0dff"  # their vowel signs are not letters to `re`
_WORD = re.compile(rf"[{_SINGLE}]|\d+|(?:[^\W\d_{_SINGLE}]|[{_INDIC}])+(?:[+#]+(?![\w+#]))?")
_GAP = "¶"  # never a word, so no phrase runs from one tag into the next


def fold(text: str) -> str:
    """`text` without letter case and accents."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN)


def words(text: str) -> list[str]:
    """Folded runs of letters or of digits. `c++` and `c#` keep their signs; other punctuation separates."""
    return _WORD.findall(fold(text))


def searchable(texts: Iterable[str]) -> str:
    """What the full-text table stores for several separate texts."""
    return f" {_GAP} ".join(" ".join(words(text)) for text in texts)
