"""Picks one file for each photo in a library of Apple's Photos, which keeps three to five of each."""

import os
import re
from collections.abc import Iterator

from sketchfind.files.online import is_online_only
from sketchfind.media.formats import PICTURE_SUFFIXES, VIDEO_SUFFIXES

_BUNDLES = (".photoslibrary", ".photolibrary", ".migratedphotolibrary", ".aplibrary")
# Every file of a photo starts with the photo's UUID. Copies end in their kind, as in "_1_105_c".
_PHOTO = re.compile(r"[0-9A-F]{8}(?:-[0-9A-F]{4}){3}-[0-9A-F]{12}|.+(?=_\d+_\d+_[A-Z]$)")
_ORIGINALS = {"originals", "masters"}  # the second is from before macOS 10.15
_SOURCES = {*_ORIGINALS, "resources", "scopes"}  # the rest are caches, such as crops of faces


def is_photos_library(name: str) -> bool:
    return name.lower().endswith(_BUNDLES)


def best_copies(library: str) -> set[str]:
    """The path of each photo's original or, where that is only in iCloud, of its largest copy.

    Raises `OSError` if a folder cannot be read, since a worse copy would then take the original's place.
    """
    best: dict[str, tuple[tuple[bool, bool, bool, int], str]] = {}
    sources = [name for name in os.listdir(library) if name.lower() in _SOURCES]
    is_old = "masters" in map(str.lower, sources)  # its copies' names do not say whose they are
    for source in sources:
        holds_originals = source.lower() in _ORIGINALS
        for entry in _files(os.path.join(library, source)):
            stem, suffix = os.path.splitext(entry.name)
            is_still = suffix.lower() in PICTURE_SUFFIXES
            if not (is_still or suffix.lower() in VIDEO_SUFFIXES):
                continue
            copy_of = _PHOTO.match(stem.upper())
            if not holds_originals and (is_old or not copy_of):
                continue
            photo = copy_of[0] if copy_of else stem.upper()
            is_original = holds_originals and photo == stem.upper()  # not a Live Photo's clip, nor a RAW twin
            status = entry.stat()
            rank = (not is_online_only(status), is_original, is_still, status.st_size), entry.path
            if is_original and not copy_of and photo in best and best[photo][0][1]:
                photo = entry.path  # named by the camera, which uses a name again
            best[photo] = max(best.get(photo, rank), rank)
    return {path for _, path in best.values()}


def _files(folder: str) -> Iterator[os.DirEntry[str]]:
    with os.scandir(folder) as found:
        entries = list(found)
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            yield from _files(entry.path)
        elif entry.is_file() and not entry.name.startswith("."):
            yield entry
