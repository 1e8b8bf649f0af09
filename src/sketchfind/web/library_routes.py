"""The Library panel's routes: folders, excludes, tags and indexing. They are the owner's alone."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from sketchfind.errors import InputError
from sketchfind.library import Library
from sketchfind.web import locations
from sketchfind.web.background import Indexer
from sketchfind.web.locations import FolderContent, Location, Named, path_of
from sketchfind.web.policy import OWNER_ONLY, Policy
from sketchfind.web.schema import Done, Strict, Text

Result = TypeVar("Result")
NamedList = Annotated[list[Named], Field([], max_length=1000, fail_fast=True)]


class LibraryFolder(BaseModel):
    location: Location
    files: int
    offline: bool
    excludes: list[Text]
    detail: bool = Field(description="Small parts of its pictures are indexed too.")


class LibraryState(BaseModel):
    folders: list[LibraryFolder]
    left_out: dict[Text, int] = Field(description="How many files or folders of each kind were not indexed.")
    pictures_folder: Location | None = Field(description="The system's, if there is one.")


class NewFolders(Strict):
    paths: NamedList
    exclude: NamedList = Field(description="Globs for these folders or, without any, for all.")
    detail: bool = Field(False, description="Also index small parts, in these folders or in all.")


class OnePath(Strict):
    path: Named


class Move(OnePath):
    to: Named


class ExcludeChange(OnePath):
    add: NamedList = Field(description="Globs, or folders' paths or keys.")
    remove: NamedList


class Detail(OnePath):
    detail: bool


class Pause(Strict):
    paused: bool


class Imported(BaseModel):
    warnings: list[Text]


def library_routes(library: Library, policy: Policy, indexer: Indexer | None) -> APIRouter:
    router = APIRouter(prefix="/library", tags=["owner"], dependencies=policy.requires("manage", OWNER_ONLY))

    def write(change: Callable[[], Result]) -> Result:
        return indexer.give_way(change) if indexer else change()

    @router.get("")
    def library_state() -> LibraryState:
        """The folders with their excludes, and what was left out of them."""
        info = library.info()
        folders = [
            LibraryFolder(
                location=Location.of(root.path),
                files=root.files,
                offline=root.offline,
                excludes=list(root.excludes),
                detail=any(map(root.path.is_relative_to, info.detail)),
            )
            for root in info.roots
        ]
        return LibraryState(
            folders=folders, left_out=info.left_out, pictures_folder=locations.pictures_folder()
        )

    @router.get("/browse")
    def browse(path: Named = "~") -> FolderContent:
        """What a folder of this machine holds, for choosing a folder or a table."""
        return locations.content_of(path_of(path))

    @router.post("/folders")
    def add_folders(new: NewFolders) -> LibraryState:
        """Add folders, which are then indexed in the background."""
        paths = [path_of(path) for path in new.paths]

        def add() -> None:
            roots = library.add_root(*paths, exclude=new.exclude)
            if new.detail:
                library.set_detail(*roots)

        write(add)
        return library_state()

    @router.post("/folders/move")
    def move_folder(move: Move) -> LibraryState:
        """Point a folder at its new place. Nothing is recomputed."""
        old, new = path_of(move.path), path_of(move.to)
        write(lambda: library.move_root(old, new))
        return library_state()

    @router.post("/folders/remove")
    def remove_folder(folder: OnePath) -> LibraryState:
        """Forget a folder. Its files are not touched."""
        root = path_of(folder.path)
        write(lambda: library.remove_root(root))
        return library_state()

    @router.post("/excludes")
    def change_excludes(change: ExcludeChange) -> LibraryState:
        """Leave more of a folder out, or take excludes back."""
        root = path_of(change.path)
        added = [locations.without_key(each) for each in change.add]
        if str(root) in added:
            raise InputError(f"that would leave out all of {root.name}: choose a folder inside it")
        if change.remove:
            write(lambda: library.remove_excludes(*change.remove, root=root))
        if added:
            write(lambda: library.add_excludes(*added, root=root))
        return library_state()

    @router.post("/detail")
    def set_detail(wish: Detail) -> LibraryState:
        """Index small parts of a folder's pictures too, or no longer."""
        root = path_of(wish.path)
        write(lambda: library.set_detail(root, wanted=wish.detail))
        return library_state()

    @router.post("/pause")
    def pause(wish: Pause) -> Done:
        """Pause indexing until it is resumed or the server starts again."""
        if indexer:
            indexer.set_paused(wish.paused)
        return Done()

    @router.post("/tags")
    def import_tags(table: OnePath) -> Imported:
        """Import a `file,tags` table. It is named and not uploaded, since its rows name files from where it lies."""
        path = path_of(table.path)
        return Imported(warnings=write(lambda: library.import_tags(path)))

    @router.get("/tags", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
    def export_tags() -> Response:
        """All imported tags, as a table that imports again."""
        with tempfile.TemporaryDirectory() as folder:
            library.export_tags(table := Path(folder) / "tags.csv")
            headers = {"Content-Disposition": 'attachment; filename="sketchfind-tags.csv"'}
            return Response(table.read_bytes(), media_type="text/csv", headers=headers)

    return router
