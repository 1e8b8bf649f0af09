"""Names this machine's files and folders in JSON, and lists them for the page's chooser."""

import os
import string
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import quote, unquote_to_bytes

import platformdirs
from pydantic import BaseModel, Field

from sketchfind.errors import InputError, NotFound, reason_of
from sketchfind.files.excludes import is_junk
from sketchfind.files.paths import absolute
from sketchfind.indexing.walk import is_picture_name
from sketchfind.web.schema import Text

MOST_LISTED = 2000
_KEY = "file:"
_TABLES = (".csv", ".tsv", ".txt")

Named = Annotated[str, Field(max_length=32_000, description="A full path, or a location's `key`.")]


class Location(BaseModel):
    name: Text
    path: Text
    key: str = Field(description="Names it in a request, also where its path is not Unicode.")

    @classmethod
    def of(cls, path: Path, name: str = "") -> Self:
        return cls(name=name or path.name or str(path), path=str(path), key=key_of(path))


class FolderContent(BaseModel):
    here: Location
    parent: Location | None
    folders: list[Location]
    tables: list[Location]
    unlisted: int = Field(description=f"Folders and tables past the first {MOST_LISTED:,} of each.")
    pictures: int = Field(description="Files that are named like pictures or clips, in this folder itself.")
    places: list[Location] = Field(description="The home folder, the Pictures folder and the drives.")


def key_of(path: Path) -> str:
    return _KEY + quote(os.fsencode(path))


def without_key(named: str) -> str:
    """A key as its path, and any other text as it is."""
    return os.fsdecode(unquote_to_bytes(named.removeprefix(_KEY))) if named.startswith(_KEY) else named


def path_of(named: str) -> Path:
    named = without_key(named.strip('"'))  # Explorer's "Copy as path" adds quotes
    # Whoever types a relative path cannot know the server's working folder.
    if "\0" in named or not (named.startswith("~") or Path(named).is_absolute()):
        raise InputError(f"give the whole path, such as {Path.home() / 'Pictures'}")
    return absolute(named)


def pictures_folder() -> Location | None:
    folder = platformdirs.user_pictures_path()
    # Where a desktop has no Pictures folder, it names the home folder instead.
    return Location.of(folder) if folder.is_dir() and folder != Path.home() else None


def content_of(folder: Path) -> FolderContent:
    try:
        with os.scandir(folder) as found:
            entries = sorted(
                (each for each in found if not is_junk(each.name)), key=lambda each: each.name.casefold()
            )
    except (FileNotFoundError, NotADirectoryError):
        raise NotFound(f"there is no folder {folder}") from None
    except OSError as error:
        raise InputError(f"cannot open {folder}: {reason_of(error)}") from None
    folders = [each for each in entries if _is_folder(each)]
    tables = [each for each in entries if each.name.lower().endswith(_TABLES)]
    return FolderContent(
        here=Location.of(folder),
        parent=Location.of(folder.parent) if folder.parent != folder else None,
        folders=[Location.of(Path(each)) for each in folders[:MOST_LISTED]],
        tables=[Location.of(Path(each)) for each in tables[:MOST_LISTED]],
        unlisted=len(folders[MOST_LISTED:]) + len(tables[MOST_LISTED:]),
        pictures=sum(is_picture_name(each.name) for each in entries),
        places=[
            Location.of(Path.home(), "Home"),
            *filter(None, [pictures_folder()]),
            *map(Location.of, _drives()),
        ],
    )


def _is_folder(entry: os.DirEntry[str]) -> bool:
    with suppress(OSError):
        return entry.is_dir()
    return False


def _drives() -> list[Path]:
    if sys.platform == "win32":
        return [drive for letter in string.ascii_uppercase if os.path.isdir(drive := Path(f"{letter}:\\"))]  # noqa: PTH112
    user = Path.home().name
    holders = ("/Volumes", f"/media/{user}", f"/run/media/{user}", "/mnt")
    return [drive for holder in holders for drive in sorted(Path(holder).glob("[!.]*"))]
