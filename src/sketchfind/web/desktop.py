"""The desktop of the machine that the server runs on."""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from sketchfind.errors import InputError, reason_of

_ANSWER_SECONDS = 10  # the file manager may have to start first


def has_screen() -> bool:
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def reveal(path: Path) -> None:
    """Show a file, by its absolute path, in the file manager."""
    try:
        if sys.platform == "win32":
            # Explorer parses its own command line and wants the quotes here. No Windows name holds one.
            _start(f'explorer /select,"{path}"')
        elif sys.platform == "darwin":
            _start(["open", "-R", str(path)])
        elif not _select_through_dbus(path):
            _start(["xdg-open", str(path.parent)])
    except OSError as error:
        raise InputError(f"no file manager could be started: {reason_of(error)}") from None


def _select_through_dbus(path: Path) -> bool:
    """The freedesktop.org interface, which also selects the file."""
    service = "org.freedesktop.FileManager1"
    call = ["--print-reply", f"--dest={service}", "/org/freedesktop/FileManager1", f"{service}.ShowItems"]
    command = ["dbus-send", "--session", *call, f"array:string:{path.as_uri()}", "string:"]
    with suppress(OSError, subprocess.TimeoutExpired):
        return subprocess.run(command, capture_output=True, timeout=_ANSWER_SECONDS).returncode == 0
    return False


def _start(command: str | list[str]) -> None:
    """In a session of its own, so that Ctrl-C on the server leaves its window open."""
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    threading.Thread(target=process.wait, daemon=True).start()
