"""Tells the page how the library and the server are, and what its visitor may do."""

from typing import Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from sketchfind.indexing.progress import Progress
from sketchfind.library.searching import Searching
from sketchfind.serving.bodies import MAX_BODY_BYTES
from sketchfind.web.background import Indexer
from sketchfind.web.inbox import Inbox
from sketchfind.web.policy import Permissions, Policy
from sketchfind.web.schema import Text


class Collection(BaseModel):
    """How the owner presents the pictures."""

    title: Text | None = None
    rights: Text | None = None


class Trouble(BaseModel):
    kind: Literal["model", "indexing", "warning"] = Field(
        description="The model could not be downloaded or loaded, or indexing stopped; both are tried again."
    )
    detail: Text


class Status(BaseModel):
    revision: int = Field(description="Grows with every change to the index.")
    pictures: int
    learned: int = Field(description="Pictures that have the model's features.")
    skipped: int
    roots: int
    offline_roots: int
    progress: Progress | None = Field(description="Null while nothing is being indexed, and if read-only.")
    paused: bool
    problems: list[Trouble]
    warnings: list[Text] = Field(description="The `detail` of each problem.")
    read_only: bool
    may: Permissions
    collection: Collection
    max_upload_bytes: int
    inbox: int | None = Field(description="The number of the inbox's latest file; null without an inbox.")


class SkippedFile(BaseModel):
    path: Text
    reason: Text


def status_routes(
    library: Searching, policy: Policy, collection: Collection, indexer: Indexer | None, inbox: Inbox | None
) -> APIRouter:
    router = APIRouter(tags=["state"])
    read_only = policy.publication is not None
    if read_only:
        indexer = None  # its counts and warnings are of the whole library, and name files

    @router.get("/status")
    def status(request: Request) -> Status:
        """The library's size, what indexing is doing, and what this visitor may do."""
        # Before the counts, so that finished indexing never comes with the counts from before its end.
        progress = indexer.progress if indexer and not indexer.paused else None
        problems = _troubles(indexer) if indexer else []
        info = library.info()
        return Status(
            revision=info.revision,
            pictures=info.pictures,
            learned=info.learned,
            skipped=len(info.skipped),
            roots=len(info.roots),
            offline_roots=sum(root.offline for root in info.roots),
            progress=progress,
            paused=bool(indexer and indexer.paused),
            problems=problems,
            warnings=[problem.detail for problem in problems],
            read_only=read_only,
            may=policy.permissions(request),
            collection=collection,
            max_upload_bytes=MAX_BODY_BYTES,
            inbox=(inbox.latest.number if inbox.latest else 0) if inbox else None,
        )

    @router.get("/skipped")
    def skipped() -> list[SkippedFile]:
        """The files that could not be indexed. A read-only server lists none."""
        return [SkippedFile(path=str(each.path), reason=each.reason) for each in library.info().skipped]

    return router


def _troubles(indexer: Indexer) -> list[Trouble]:
    troubles = [Trouble(kind="indexing", detail=indexer.failure)] if indexer.failure else []
    model_problem = indexer.report.model_problem
    for warning in indexer.report.warnings:
        if model_problem and model_problem in warning:
            troubles.append(Trouble(kind="model", detail=model_problem))
        else:
            troubles.append(Trouble(kind="warning", detail=warning))
    return troubles
