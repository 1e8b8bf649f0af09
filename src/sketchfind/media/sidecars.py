"""Metadata kept in files beside a picture: XMP, Google Takeout JSON and MIRFLICKR's tag lists."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from pathlib import Path

from sketchfind.media.blocks import MAX_BLOCK_BYTES
from sketchfind.media.formats import PICTURE_SUFFIXES, VIDEO_SUFFIXES
from sketchfind.media.metadata import Metadata, from_xmp, tidy
from sketchfind.media.values import caption

_MEDIA_SUFFIXES = PICTURE_SUFFIXES | VIDEO_SUFFIXES
_TAKEOUT_INFIX = ".supplemental-metadata"
_TAKEOUT_CUT = 46  # characters that Takeout keeps before ".json", or before a copy's number
_COPY_NUMBER = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)
_EDITED = re.compile(
    r"-(?:edited|effects|bearbeitet|bewerkt|editado|editat|edytowane|modificato|modifie\u0301|modifié"
    r"|ha editado|redigerad|redigeret|redigert|muokattu|измененный|編集済み)(?=(?:\(\d+\))?$)"
)
_MIRFLICKR_NAME = re.compile(r"/im(\d+)\.jpg(?=/)")


def find_sidecars(folder: str, names: Collection[str]) -> dict[str, list[str]]:
    """Map the pictures and clips among a folder's file names to their sidecars' paths, weakest first."""
    # One search of all the names at once, since most folders have no sidecars.
    listing = f"/{'/'.join(names)}/"
    found = _mirflickr_lists(folder, listing)
    lowered = listing.lower()
    if ".xmp/" not in lowered and ".json/" not in lowered:
        return found

    sidecars: dict[str, list[str]] = defaultdict(list)
    for name in sorted(names):
        if name.lower().endswith((".xmp", ".json")):
            sidecars[_lookup_key(name.lower())].append(name)
    prefix = os.path.join(folder, "")  # noqa: PTH118 (pathlib would cost more than the matching)
    for name in names:
        stem, suffix = _split_suffix(name.lower())
        if suffix in _MEDIA_SUFFIXES:
            takeout = next((key for key in _takeout_keys(stem, suffix) if key in sidecars), "")
            for key in (takeout, f"{stem}.xmp", f"{stem}{suffix}.xmp"):
                for sidecar in _closest_in_case(name, sidecars.get(key, [])):
                    found.setdefault(name, []).append(prefix + sidecar)
    return found


def read_sidecar(path: str) -> Metadata:
    """Empty if the content is damaged or too large. Raises `OSError` if the file cannot be read."""
    file = Path(path)
    with file.open("rb") as stream:
        content = stream.read(MAX_BLOCK_BYTES + 1)
    if len(content) > MAX_BLOCK_BYTES:
        return Metadata()
    if file.suffix.lower() == ".xmp":
        return from_xmp(content)
    if file.suffix.lower() == ".json":
        return _from_takeout(content)
    return tidy(content.decode("utf-8-sig", "replace").splitlines())


def _split_suffix(name: str) -> tuple[str, str]:
    stem, dot, suffix = name.rpartition(".")
    return stem, dot + suffix


def _split_copy_number(stem: str) -> tuple[str, str]:
    match = _COPY_NUMBER.fullmatch(stem) if stem.endswith(")") else None
    return (match[1], match[2] or "") if match else (stem, "")


def _lookup_key(sidecar: str) -> str:
    """A sidecar's name, less whatever Takeout's cut has left of its infix."""
    stem, suffix = _split_suffix(sidecar)
    if suffix != ".json":
        return sidecar
    stem, number = _split_copy_number(stem)
    picture, infix = _split_suffix(stem)
    if _TAKEOUT_INFIX.startswith(infix) and _split_suffix(picture)[1] in _MEDIA_SUFFIXES:
        stem = picture
    return f"{stem}{number}.json"


def _takeout_keys(stem: str, suffix: str) -> Iterator[str]:
    """The lookup keys that a picture's JSON may have, likeliest first. An edit shares its original's."""
    for original in dict.fromkeys((stem, _EDITED.sub("", stem))):
        yield f"{(original + suffix)[:_TAKEOUT_CUT]}.json"
        base, number = _split_copy_number(original)
        if number:  # photo(1).jpg goes with photo.jpg(1).json
            yield f"{(base + suffix)[:_TAKEOUT_CUT]}{number}.json"
        yield f"{original}{suffix}.json"
        yield f"{original}.json"


def _closest_in_case(name: str, sidecars: list[str]) -> list[str]:
    """Where both a.xmp and A.xmp exist, each belongs to the picture that is spelled like it."""
    if len(sidecars) < 2:
        return sidecars
    return [sidecar for sidecar in sidecars if sidecar.startswith(_split_suffix(name)[0])] or sidecars


def _mirflickr_lists(folder: str, listing: str) -> dict[str, list[str]]:
    numbers = _MIRFLICKR_NAME.findall(listing)
    if not numbers:
        return {}
    tags = Path(folder, "meta", "tags")
    try:
        present = set(os.listdir(tags))  # noqa: PTH208 (only the names are needed)
    except OSError:
        return {}
    return {f"im{n}.jpg": [f"{tags}{os.sep}tags{n}.txt"] for n in numbers if f"tags{n}.txt" in present}


def _from_takeout(content: bytes) -> Metadata:
    try:
        record = json.loads(content)
        taken = datetime.fromtimestamp(int(record["photoTakenTime"]["timestamp"]), UTC)  # only Takeout has it
        title, description = record.get("title") or "", record.get("description") or ""
        is_file_name = _split_suffix(title.lower())[1] in _MEDIA_SUFFIXES
        places = filter(None, map(record.get, ("geoData", "geoDataExif")))  # as corrected, and as recorded
        return tidy(
            record.get("tags") or [],
            ["" if is_file_name else title, caption(description)],
            utc_dates=[taken.isoformat()],
            captions=[description],
            people=[person.get("name", "") for person in record.get("people") or []],
            positions=[(float(at.get("latitude", 0)), float(at.get("longitude", 0))) for at in places],
        )
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, OSError, RecursionError):
        return Metadata()
