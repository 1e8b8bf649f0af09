"""`sketchfind serve`"""

import gc
import os
import sys
import threading
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchfind.cli import shared
from sketchfind.cli.index_reports import only_news, summary, warn_of
from sketchfind.cli.output import tell

if TYPE_CHECKING:
    from sketchfind.indexing.progress import Report
    from sketchfind.serving.access import Access

USUAL_PORT = 8420


def serve(
    folders: Annotated[
        list[Path] | None, typer.Argument(metavar="DIR", help="Folders to add to the index.")
    ] = None,
    exclude: shared.Exclude = None,
    no_model: shared.NoModel = False,
    lan: shared.Lan = False,
    port: shared.Port = None,
    public_url: shared.PublicUrl = None,
    read_only: Annotated[
        bool,
        typer.Option(
            "--read-only", help="Hide paths and originals, and index nothing unless folders are named."
        ),
    ] = False,
    inbox: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Show each drawing dropped here on the page.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")] = False,
    model: shared.ModelFolder = None,
    cluster: shared.ClusterAddress = None,
    index: shared.Index = None,
) -> None:
    """Index in the background, and open the drawing page."""
    from sketchfind.serving.access import Access
    from sketchfind.serving.running import listen, server_for
    from sketchfind.web.app import create_app
    from sketchfind.web.background import Indexer
    from sketchfind.web.inbox import Inbox

    def finished(report: "Report") -> None:
        warn_of(report)
        tell(summary(report))

    access = Access(lan, public_url)
    with listen(access, port, USUAL_PORT) as listener, shared.open_library(index, model, cluster) as library:
        drop_box = Inbox(inbox.expanduser()) if inbox else None
        if folders:
            library.add_root(*folders, exclude=exclude)
        library.info()  # a missing index is an error now, rather than on the page
        tell("Getting ready…")
        library.warm_up()
        indexer = (
            Indexer(library, model=not no_model, finished=only_news(finished), announce=tell)
            if folders or not read_only
            else None
        )
        app = create_app(library, access=access, read_only=read_only, indexer=indexer, inbox=drop_box)
        port = listener.getsockname()[1]
        announce(access, port)
        if not (no_browser or public_url) and _has_screen():
            threading.Thread(target=webbrowser.open, args=[access.local_url(port)], daemon=True).start()
        gc.freeze()  # else the many points of a drawing set off a search for garbage through all that is loaded
        server_for(app).run([listener])


def announce(access: "Access", port: int) -> None:
    """Print the server's addresses, with a QR code for other devices."""
    print(access.local_url(port), flush=True)
    if urls := access.shared_urls(port):
        print("From another device:", *urls, sep="\n  ", flush=True)
        if access.lan:
            import segno

            segno.make(urls[0], micro=False).terminal(compact=True, border=2)
            sys.stdout.flush()
    tell("Ctrl-C stops the server.")


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser over the server's own output."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
