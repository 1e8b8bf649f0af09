"""`sketchfind shortcut`: a launcher in the system's menu."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from sketchfind.cli import shared
from sketchfind.cli.output import tell
from sketchfind.errors import InputError

_ICON = Path(__file__).parents[1] / "web" / "page" / "favicon.svg"
_PURPOSE = "Find a picture by drawing it"
# The values come through the environment, so nothing in them is ever read as PowerShell.
_MAKE_LINK = (
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK); $link.TargetPath = $env:TARGET; "
    "$link.Arguments = $env:ARGUMENTS; $link.Description = $env:PURPOSE; $link.Save()"
)


def shortcut(
    remove: Annotated[bool, typer.Option("--remove", help="Take the launcher away again.")] = False,
    model: shared.ModelFolder = None,
    index: shared.Index = None,
) -> None:
    """Put a launcher for the page into the system's menu."""
    from sketchfind.files.paths import absolute, default_index, named_model
    from sketchfind.files.writing import writing_into

    place, write = {"win32": (_start_menu, _write_link), "darwin": (_applications, _write_bundle)}.get(
        sys.platform, (_desktop_menu, _write_desktop_entry)
    )
    launcher = place()
    # A launcher gets none of the shell's variables, so what they name is spelt out.
    arguments = ["serve", "--index", str(absolute(index) if index else default_index())]
    if model := absolute(model) if model else named_model():
        arguments += ["--model", str(model)]
    with writing_into(launcher.parent):
        if remove:
            shutil.rmtree(launcher) if launcher.is_dir() else launcher.unlink(missing_ok=True)
        else:
            # -P keeps the folder that it starts in from shadowing modules.
            write(launcher, [sys.executable, "-P", "-m", "sketchfind", *arguments])
    tell("The launcher is gone." if remove else f"sketchfind is now in your system's menu: {launcher}")


def _desktop_menu() -> Path:
    import platformdirs

    return platformdirs.user_data_path("applications") / "sketchfind.desktop"


def _applications() -> Path:
    return Path.home() / "Applications" / "sketchfind.app"


def _start_menu() -> Path:
    return Path(os.environ["APPDATA"], "Microsoft", "Windows", "Start Menu", "Programs", "sketchfind.lnk")


def _write_desktop_entry(launcher: Path, command: list[str]) -> None:
    """By the Desktop Entry Specification, where each argument is quoted, and then each value is escaped."""
    quoted = ('"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%") + '"' for word in command)
    entry = {
        "Type": "Application",
        "Name": "sketchfind",
        "Comment": _PURPOSE,
        "Exec": " ".join(quoted),
        "Icon": str(_ICON),
        "Terminal": "false",
        "Categories": "Graphics;Photography;",
    }
    escapes = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
    lines = ["[Desktop Entry]", *(f"{key}={value.translate(escapes)}" for key, value in entry.items()), ""]
    launcher.write_bytes(os.fsencode("\n".join(lines)))


def _write_bundle(launcher: Path, command: list[str]) -> None:
    script = launcher / "Contents" / "MacOS" / "sketchfind"
    script.parent.mkdir(parents=True, exist_ok=True)
    # In the background, because macOS does not start an application that is still running a second time.
    script.write_bytes(os.fsencode(f"#!/bin/sh\nnohup {shlex.join(command)} >/dev/null 2>&1 &\n"))
    script.chmod(0o755)
    about = {
        "CFBundleName": "sketchfind",
        "CFBundleIdentifier": "local.sketchfind",
        "CFBundleExecutable": script.name,
        "CFBundlePackageType": "APPL",
        "LSUIElement": True,  # no icon in the Dock
    }
    (launcher / "Contents" / "Info.plist").write_bytes(plistlib.dumps(about))


def _write_link(launcher: Path, command: list[str]) -> None:
    values = {
        "LINK": str(launcher),
        "TARGET": str(Path(command[0]).with_name("pythonw.exe")),  # opens no console window
        "ARGUMENTS": subprocess.list2cmdline(command[1:]),
        "PURPOSE": _PURPOSE,
    }
    powershell = ["powershell", "-NoProfile", "-NonInteractive", "-Command", _MAKE_LINK]
    if subprocess.run(powershell, env=os.environ | values).returncode:
        raise InputError(f"PowerShell could not write {launcher}")
