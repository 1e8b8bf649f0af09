"""Google Takeout's JSON records: which file each belongs to, and what it says.

Takeout names a record `NAME.supplemental-metadata` (once just `NAME`), cuts that to 46 characters, adds `(1)`
if the result is taken, and then `.json`. It cuts and numbers the picture's own name separately. Edits and the
clips of Live Photos get no record, and share the original's.
"""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime

from sketchfind.media.formats import MEDIA_SUFFIXES, VIDEO_SUFFIXES, split_suffix
from sketchfind.media.metadata import Metadata, tidy
from sketchfind.media.values import caption

_INFIX = ".supplemental-metadata"
_CUT = 46
_CUT_SUFFIXES = {suffix[:length] for suffix in MEDIA_SUFFIXES for length in range(1, len(suffix) + 1)}
_COPY_NUMBER = re.compile(r"(.*)\((\d{1,6})\)", re.DOTALL)
# What follows the hyphen in an edit's name, in the account's language.
_EDITS = re.split(
    r",\s+",
    """edited, effects, smile, mix, bearbeitet, bewerkt, diedit, düzenlendi, düzenlenmiş, editada, editado,
    editat, editată, edytowane, ha editado, modificata, modificato, modifié, modifiée, muokattu, redigerad,
    redigeret, redigert, szerkesztett, upravené, upraveno, uređeno, đã chỉnh sửa, επεξεργασμένη, змінено,
    відредаговано, измененный, изменено, отредактировано, แก้ไข, 수정됨, 已修改, 已編輯, 已编辑, 編集済み""",
)
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, OSError, RecursionError)


def read_record(content: bytes) -> Metadata:
    """Empty for any other JSON."""
    with suppress(*_DAMAGE):
        record = json.loads(content)
        taken = datetime.fromtimestamp(int(record["photoTakenTime"]["timestamp"]), UTC)  # only Takeout has it
        title, description = record.get("title") or "", record.get("description") or ""
        is_file_name = split_suffix(title.lower())[1] in MEDIA_SUFFIXES
        places = filter(None, map(record.get, ("geoData", "geoDataExif")))  # as corrected, and as recorded
        return tidy(
            record.get("tags") or [],
            ["" if is_file_name else title, caption(description)],
            utc_dates=[taken.isoformat()],
            captions=[description],
            people=[person.get("name", "") for person in record.get("people") or []],
            positions=[(float(at.get("latitude", 0)), float(at.get("longitude", 0))) for at in places],
        )
    return Metadata()


class Records:
    """The JSON files among one folder's names. `read` gives one's content, where names alone are ambiguous."""

    def __init__(self, names: list[str], read: Callable[[str], bytes]) -> None:
        self._read = read
        self._present = set(map(_fold, names))
        self._by_name: dict[str, dict[int, list[str]]] = defaultdict(dict)  # then by copy number
        self._by_stem: dict[tuple[str, int], list[tuple[str, str]]] = defaultdict(list)
        self._titles: dict[str, str] = {}
        self._fitting: dict[tuple[str, str, str], list[str]] = {}
        for record in names:
            head, suffix = split_suffix(_fold(record))
            if suffix != ".json":
                continue
            head, number = _split_number(head)
            rest, infix = split_suffix(head)
            name = rest if infix and _INFIX.startswith(infix) else head
            for key in {head, name}:
                self._by_name[key].setdefault(number, []).append(record)
            stem, suffix = split_suffix(name)
            if suffix in _CUT_SUFFIXES:
                self._by_stem[stem, number].append((suffix, record))

    def of(self, name: str) -> list[str]:
        """The record of a picture or clip. Several only if they differ in case, or come from two exports."""
        stem, suffix = split_suffix(unicodedata.normalize("NFC", name))
        for original, number, is_edit in _originals(stem):
            if found := self._own(original, suffix, number):
                return found
            # A Live Photo's clip, an edit saved in another format, or a file that Google converted.
            borrows = is_edit or suffix.lower() in VIDEO_SUFFIXES
            for other, record in self._by_stem.get((_fold(original), number), ()):
                if (
                    borrows
                    or _fold(original) + (f"({number})" if number else "") + other not in self._present
                ):
                    return [record]
        return []

    def _own(self, stem: str, suffix: str, number: int) -> list[str]:
        for key in map(_fold, _cuts(stem + suffix)):
            copies = self._by_name.get(key, {})
            if len(copies) > 1 and (fitting := self._by_title(key, stem, suffix)):
                return [fitting[number if number < len(fitting) else 0]]
            # Where the cut leaves nothing of "-edited", the edit is numbered as a copy, but has no record.
            if found := copies.get(number) or (copies.get(0) if len(stem) >= _CUT else None):
                return found
        whole = (self._by_name.get(_fold(key), {}).get(number) for key in (stem + suffix, stem))
        return next(filter(None, whole), [])

    def _by_title(self, key: str, stem: str, suffix: str) -> list[str]:
        """Names that differ only past the cut share a row of numbers, so only the titles inside tell."""
        if (key, stem, suffix) not in self._fitting:
            records = [each[0] for _, each in sorted(self._by_name[key].items())]
            start, end = _letters(stem), _letters(suffix)
            alike = [record for record in records if self._title(record).startswith(start)]
            same_format = [record for record in alike if self._title(record).endswith(end)]
            self._fitting[key, stem, suffix] = same_format or alike
        return self._fitting[key, stem, suffix]

    def _title(self, record: str) -> str:
        if record not in self._titles:
            self._titles[record] = ""
            with suppress(*_DAMAGE):
                self._titles[record] = _letters(json.loads(self._read(record))["title"])
        return self._titles[record]


def _originals(stem: str) -> Iterator[tuple[str, int, bool]]:
    """What a file's stem may have been: with its copy number, and whether it is an edit. Likeliest first."""
    base, number = _split_number(stem)
    if not number or len(base) < _CUT:  # the number may be part of the name, unless the cut would drop it
        yield stem, 0, False
    if number:
        yield base, number, False
    original, hyphen, ending = base.rpartition("-")
    was_cut = len(base.encode("utf-16-le", "replace")) >= 2 * _CUT
    if hyphen and any(
        edit.startswith(ending.lower()) if was_cut else edit == ending.lower() for edit in _EDITS
    ):
        yield original, number, True
        if not number:
            yield *_split_number(original), True


def _cuts(name: str) -> list[str]:
    """What is left of a long name. Exports differ in whether they count characters, UTF-16 units or bytes."""
    if name.isascii():
        return [name[:_CUT]] if len(name) >= _CUT else []
    units = (("utf-32-le", 4), ("utf-16-le", 2), ("utf-8", 1))
    cuts = (name.encode(codec, "replace")[: _CUT * size].decode(codec, "ignore") for codec, size in units)
    return [cut for cut in cuts if cut != name]


def _split_number(stem: str) -> tuple[str, int]:
    match = _COPY_NUMBER.fullmatch(stem) if stem.endswith(")") else None
    return (match[1], int(match[2])) if match else (stem, 0)


def _fold(name: str) -> str:
    """Unpacking on a Mac may decompose accents."""
    return unicodedata.normalize("NFC", name).lower()


def _letters(name: str) -> str:
    """Takeout replaces some punctuation in a file's name, but not in its title."""
    return re.sub(r"\W", "_", _fold(name))
