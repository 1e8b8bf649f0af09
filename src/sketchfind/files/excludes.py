"""What a scan leaves out: the user's globs, and the folders of other programs."""

import fnmatch
import glob
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from unicodedata import normalize

from sketchfind.errors import InputError
from sketchfind.files.paths import absolute

# Thumbnails, bins and snapshots that NAS boxes and operating systems keep among the photos.
_JUNK = {"@eadir", "#recycle", "#snapshot", "@recycle", "@recently-snapshot", "$recycle.bin", "__macosx"}
_JUNK |= {"system volume information", "lost+found", "thumbs.db", "desktop.ini"}


def is_junk(name: str) -> bool:
    """Hidden or system entries, which are left out without a word."""
    return name.startswith(".") or name.lower() in _JUNK


def program_folder(name: str) -> str | None:
    """The kind of a folder whose pictures are a program's and not the user's, such as "node_modules folders"."""
    if name.lower().endswith(".lrdata"):
        return "Lightroom preview folders"
    return "node_modules folders" if name == "node_modules" else None


def is_walked(relative: Path) -> bool:
    """Whether a scan reaches this path from its root, globs aside."""
    return not any(is_junk(name) or program_folder(name) for name in relative.parts)


class Excludes:
    """The globs that hold in one root: its own, and those of every root above it.

    A glob matches a name, or a path from the root that has the glob, in any letter case and Unicode form.
    """

    def __init__(self, root: Path, globs_by_root: Mapping[Path, Sequence[str]]) -> None:
        self._rules = [
            (way, _compiled(globs))
            for holder, globs in globs_by_root.items()
            if globs and (way := way_down(holder, root)) is not None
        ]

    def __bool__(self) -> bool:
        return bool(self._rules)

    def match(self, relative: str) -> bool:
        """Whether a glob names this very entry. `relative` is its path from the root, with slashes."""
        return any(_names(pattern, way + relative) for way, pattern in self._rules)

    def cover(self, relative: str = "") -> bool:
        """Whether a glob names this entry or a folder above it, the root included."""
        for way, pattern in self._rules:
            path = (way + relative).rstrip("/")
            while path:
                if _names(pattern, path):
                    return True
                path = path.rpartition("/")[0]
        return False


def way_down(top: Path, below: Path) -> str | None:
    """The path from `top` to `below`, by name or through links, with a closing slash. None if it is elsewhere."""
    if not below.is_relative_to(top):
        top, below = Path(os.path.realpath(top)), Path(os.path.realpath(below))
    return "".join(f"{name}/" for name in below.relative_to(top).parts) if below.is_relative_to(top) else None


def glob_for(root: Path, typed: str) -> str | None:
    """A glob as `root` keeps it. A path that the shell completed becomes one from the root, or None if elsewhere."""
    if not typed.strip("/ "):
        raise InputError("an exclude cannot be empty: `sketchfind roots include GLOB` takes one back")
    path = absolute(typed)
    is_full_path = typed.startswith(("~/", "~\\")) or Path(typed).is_absolute()
    # "photos/private" for the root "photos", typed from the folder above it.
    starts_above = not Path.cwd().is_relative_to(root) and not os.path.lexists(root / Path(typed))
    if (is_full_path or (starts_above and "/" in _tidied(typed))) and (way := way_down(root, path)):
        return _tidied(glob.escape(way) if os.path.lexists(path) else way)
    if is_full_path and len(path.parts) > 2 and os.path.lexists(path):  # "/private" is rather a name
        return None if way_down(path, root) is None else "*"
    return _tidied(typed)


def same_glob(one: str, other: str) -> bool:
    return _tidied(one).lower() == _tidied(other).lower()


def raised(globs: Iterable[str], way: str) -> list[str]:
    """The globs of a root, as the root above it has to keep them. `way` leads down from that one."""
    way = glob.escape(way)
    return [way + depth + each for each in globs for depth in ([""] if "/" in each else ["", "*/"])]


def lowered(globs: Iterable[str], way: str) -> list[str]:
    """Those of a root's globs that bear on the folder at `way`, as that folder has to keep them by itself."""
    kept = []
    for each in globs:
        parts = each.split("/")
        for name in way.split("/")[:-1]:
            if len(parts) > 1 and not parts[0].startswith("*"):
                parts = parts[1:] if _names(_compiled(parts[:1]), name) else []
        if len(parts) == 2 and parts[0] == "*":  # the star may have stood for the way alone
            parts = parts[1:]
        kept += ["/".join(parts)] if parts else []
    return kept


def _tidied(typed: str) -> str:
    return normalize("NFC", typed.replace(os.sep, "/")).removeprefix("./").strip("/")


def _compiled(globs: Iterable[str]) -> re.Pattern[str]:
    # A folder such as "Trip [2020]" is also meant by its plain name.
    forms = (form for each in map(_tidied, globs) for form in (each, glob.escape(each)))
    return re.compile("|".join(map(fnmatch.translate, dict.fromkeys(forms))), re.IGNORECASE)


def _names(pattern: re.Pattern[str], path: str) -> bool:
    path = normalize("NFC", path)
    return bool(pattern.match(path.rpartition("/")[2]) or pattern.match(path))
