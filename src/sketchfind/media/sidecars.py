"""Metadata kept in files beside a picture: XMP, Google Takeout JSON and MIRFLICKR's tag lists."""

import os
import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from sketchfind.media.blocks import MAX_BLOCK_BYTES
from sketchfind.media.formats import MEDIA_SUFFIXES, split_suffix
from sketchfind.media.metadata import Metadata, from_xmp, tidy
from sketchfind.media.takeout import Records, read_record

_MIRFLICKR_NAME = re.compile(r"/im(\d+)\.jpg(?=/)")


def find_sidecars(folder: str, names: Collection[str]) -> dict[str, list[str]]:
    """Map the pictures and clips among a folder's file names to their sidecars' paths, weakest first."""
    # One search of all the names at once, since most folders have no sidecars.
    listing = f"/{'/'.join(names)}/"
    found = _mirflickr_lists(folder, listing)
    lowered = listing.lower()
    if ".xmp/" not in lowered and ".json/" not in lowered:
        return found

    prefix = os.path.join(folder, "")  # noqa: PTH118 (pathlib would cost more than the matching)
    ordered = sorted(names)
    records = Records(ordered, lambda name: _content(prefix + name)) if ".json/" in lowered else None
    packets: dict[str, list[str]] = defaultdict(list)
    for name in ordered:
        if name.lower().endswith(".xmp"):
            packets[name.lower().removesuffix(".xmp")].append(name)
    for name in names:
        stem, suffix = split_suffix(name.lower())
        if suffix in MEDIA_SUFFIXES:
            for sidecars in (records and records.of(name), packets.get(stem), packets.get(stem + suffix)):
                for sidecar in _closest_in_case(name, sidecars or []):
                    found.setdefault(name, []).append(prefix + sidecar)
    return found


def read_sidecar(path: str) -> Metadata:
    """Empty if the content is damaged or too large. Raises `OSError` if the file cannot be read."""
    content, suffix = _content(path), split_suffix(path.lower())[1]
    if suffix == ".xmp":
        return from_xmp(content)
    if suffix == ".json":
        return read_record(content)
    return tidy(content.decode("utf-8-sig", "replace").splitlines())


def _content(path: str) -> bytes:
    with Path(path).open("rb") as stream:
        content = stream.read(MAX_BLOCK_BYTES + 1)
    return content if len(content) <= MAX_BLOCK_BYTES else b""


def _closest_in_case(name: str, sidecars: list[str]) -> list[str]:
    """Where both a.xmp and A.xmp exist, each belongs to the picture that is spelled like it."""
    if len(sidecars) < 2:
        return sidecars
    return [sidecar for sidecar in sidecars if sidecar.startswith(split_suffix(name)[0])] or sidecars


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
