"""`sketchfind serve`, which is also `sketchfind` alone."""

import gc
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sketchfind.cli import shared
from sketchfind.cli.addresses import announce, open_browser, tell_what_is_published
from sketchfind.cli.index_reports import only_news, summary, warn_of
from sketchfind.cli.output import tell
from sketchfind.errors import InputError, reason_of

if TYPE_CHECKING:
    from sketchfind.indexing.progress import Report
    from sketchfind.web.instance import Running

USUAL_PORT = 8420


def _flag(name: str, help_text: str) -> Any:
    return typer.Option(name, help=help_text)


def _text(metavar: str, help_text: str) -> Any:
    return typer.Option(metavar=metavar, help=help_text)


def serve(
    folders: Annotated[
        list[Path] | None, typer.Argument(metavar="DIR", help="Folders to add to the index.")
    ] = None,
    exclude: shared.Exclude = None,
    detail: Annotated[
        bool, _flag("--detail", "Also find small parts of the pictures in these folders, or in all.")
    ] = False,
    no_model: shared.NoModel = False,
    lan: shared.Lan = False,
    port: shared.Port = None,
    public_url: shared.PublicUrl = None,
    new_secret: Annotated[
        bool, _flag("--new-secret", "Replace the secret, so that old links stop working.")
    ] = False,
    no_secret: Annotated[
        bool, _flag("--no-secret", "Let in every user of this machine, and of your proxy.")
    ] = False,
    read_only: Annotated[
        bool,
        _flag(
            "--read-only",
            "Hide paths and originals. Show only the named folders; with none, show all and index nothing.",
        ),
    ] = False,
    show_places: Annotated[
        bool, _flag("--show-places", "With --read-only, show where pictures were taken.")
    ] = False,
    show_people: Annotated[
        bool, _flag("--show-people", "With --read-only, show the names of faces.")
    ] = False,
    large_views: Annotated[
        bool, _flag("--large-views", "With --read-only, show pictures at 3 megapixels.")
    ] = False,
    title: Annotated[str | None, _text("TEXT", "The collection's title, for the page.")] = None,
    rights: Annotated[str | None, _text("TEXT", "A line on rights, shown with each picture.")] = None,
    embed_in: Annotated[str | None, _text("URL", "A site that may show the page in a frame.")] = None,
    inbox: Annotated[Path | None, _text("DIR", "Show each drawing dropped here on the page.")] = None,
    no_browser: Annotated[bool, _flag("--no-browser", "Do not open the page.")] = False,
    model: shared.ModelFolder = None,
    cluster: shared.ClusterAddress = None,
    index: shared.Index = None,
) -> None:
    """Index in the background, and open the drawing page. `sketchfind` alone does this too."""
    from sketchfind.files.paths import absolute, default_index
    from sketchfind.web import instance

    if (show_places or show_people or large_views) and not read_only:
        raise InputError("--show-places, --show-people and --large-views go with --read-only")
    has_owner = not (read_only or public_url or no_secret)
    settings = (lan, no_model, title, rights, embed_in, inbox, model, cluster)
    index = absolute(index) if index else default_index()
    if new_secret and (running := instance.find_running(index)):
        raise InputError(
            f"the server at port {running.port} would go on accepting the old secret: quit it first"
        )
    if has_owner and (running := instance.find_running(index, settings)) and port in (None, running.port):
        _hand_over(running, folders or [], exclude or [], detail=detail, browse=not no_browser)
        return

    from sketchfind.serving.access import Access
    from sketchfind.serving.running import listen, server_for
    from sketchfind.web.app import create_app
    from sketchfind.web.background import Indexer
    from sketchfind.web.inbox import Inbox
    from sketchfind.web.policy import Publication
    from sketchfind.web.status_routes import Collection

    is_open = no_secret or bool(read_only and public_url and not lan)
    # Checked, and the port opened, before anything is added to the index.
    access = Access(lan, public_url, None if is_open else instance.new_secret(), embedder=embed_in)
    drop_box = Inbox(inbox.expanduser()) if inbox else None
    with ExitStack() as stack:
        listener = stack.enter_context(listen(access, port, USUAL_PORT))
        port = listener.getsockname()[1]
        library = stack.enter_context(shared.open_library(index, model, cluster))
        named = None
        if folders or exclude or not read_only:
            named = library.add_root(*folders or (), exclude=exclude) or None
        if detail:
            library.set_detail(*named or ())
        library.info()  # a missing index is an error now, rather than on the page
        if new_secret or not is_open:
            kept = _kept_secret(index, renew=new_secret)
            access = access if is_open else access.with_kept(kept)
        if has_owner:
            stack.enter_context(instance.registered(index, port, settings))
        tell("Getting ready…")
        library.warm_up()
        publication = Publication(named, show_places, show_people, large_views) if read_only else None
        indexer = Indexer(library, model=not no_model, finished=only_news(_tell_report), announce=tell)
        app = create_app(
            library,
            access=access,
            read_only=publication or False,
            collection=Collection(title=title, rights=rights),
            indexer=indexer if folders or not read_only else None,
            inbox=drop_box,
            has_owner=has_owner,
            quit=lambda: setattr(server, "should_exit", True),
        )
        server = server_for(app)
        if read_only or public_url or lan or no_secret:
            tell_what_is_published(library, publication, access)
        announce(access, port)
        if not (no_browser or public_url):
            open_browser(port, access.tickets.issue() if access.secret else None)
        gc.freeze()  # else the many points of a drawing set off a search for garbage through all that is loaded
        server.run([listener])


def _hand_over(
    running: "Running", folders: list[Path], exclude: list[str], *, detail: bool, browse: bool
) -> None:
    """A second start gives its folders to the server that is running, and opens that one's page."""
    from sketchfind.files.paths import absolute
    from sketchfind.serving.access import Access
    from sketchfind.web.locations import key_of

    if folders or exclude or detail:
        # The server has another working folder, so a path that the shell completed is spelt out.
        globs = [
            str(absolute(each)) if len(Path(each).parts) > 1 and Path(each).exists() else each
            for each in exclude
        ]
        running.post(
            "library/folders",
            {"paths": [key_of(absolute(each)) for each in folders], "exclude": globs, "detail": detail},
        )
    ticket = running.post("tickets")["ticket"]  # which also waits until the server is ready
    tell("sketchfind is running already:")
    print(Access(secret=running.secret).local_url(running.port), flush=True)
    if browse and (opening := open_browser(running.port, ticket)):
        opening.join()


def _kept_secret(index: Path, *, renew: bool) -> str:
    from sketchfind.web import instance

    try:
        return instance.kept_secret(index, renew=renew)
    except OSError as error:
        tell(
            f"warning: the secret cannot be kept in {index} ({reason_of(error)}), so it lasts for this run only"
        )
        return instance.new_secret()


def _tell_report(report: "Report") -> None:
    warn_of(report)
    tell(summary(report))
