"""What a server says at its start: where it is, and what it shows to whom."""

import os
import sys
import threading
import webbrowser
from typing import TYPE_CHECKING

from sketchfind.cli.output import tell
from sketchfind.cli.roots import describe_root

if TYPE_CHECKING:
    from sketchfind.library import Library
    from sketchfind.serving.access import Access
    from sketchfind.web.policy import Publication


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


def tell_what_is_published(library: "Library", publication: "Publication | None", access: "Access") -> None:
    if access.secret:
        who = "Whoever has the secret"
    else:
        who = "Whoever your proxy lets in" if access.public_url else "Every user of this machine"
    what = "the original files, their paths and all that is known of them"
    if publication:
        asked = {
            "places": publication.places,
            "names of faces": publication.people,
            "large views": publication.large,
        }
        parts = [
            "thumbnails",
            "tags",
            "titles",
            "captions",
            "dates",
            *(part for part in asked if asked[part]),
        ]
        what = f"the {', '.join(parts[:-1])} and {parts[-1]} of the pictures"
    where = (
        "these folders only" if publication and publication.folders else "all folders, also any added later"
    )
    tell(f"{who} can see {what}, in {where}:")
    shown = publication.view_of(library) if publication else library
    tell(*(f"  {root.path} ({describe_root(root)})" for root in shown.info().roots))


def open_browser(port: int, ticket: str | None) -> threading.Thread | None:
    """In a thread, since some browsers do not return until they are closed."""
    from sketchfind.serving.access import LOOPBACK
    from sketchfind.web.desktop import has_screen

    # Without a screen, `webbrowser` would start a text browser over the server's own output.
    if not (has_screen() or os.environ.get("BROWSER")):
        return None
    url = f"http://{LOOPBACK}:{port}/" + (f"?ticket={ticket}" if ticket else "")
    thread = threading.Thread(target=webbrowser.open, args=[url], daemon=True)
    thread.start()
    return thread
