"""Runs sketchfind from this folder, setting up a private environment in `.venv` when needed.

python run.py serve ~/Pictures    or any other sketchfind command
python run.py test [ARGUMENTS]    the tests
python run.py lint                the linters and type checks; those of the pages need npm
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
ENVIRONMENT = PROJECT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if sys.platform == "win32" else "bin")


def call(*command, cwd=None):
    """Run a command, and end with its status if it fails."""
    if status := subprocess.call([str(part) for part in command], cwd=cwd):
        sys.exit(status)


def set_up(extra):
    version = hashlib.sha256((PROJECT / "pyproject.toml").read_bytes() + bytes(PROJECT)).hexdigest()[:12]
    done = ENVIRONMENT / f"{extra}-{version}.done"
    if done.exists():
        return
    print(f"Installing into {ENVIRONMENT}, once…", file=sys.stderr, flush=True)
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=sys.platform != "win32")
    # On an older system, an older wheel is better than a newer source that needs compilers.
    install = ["install", "--quiet", "--prefer-binary", "--editable", f".[{extra}]"]
    call(PROGRAMS / "python", "-m", "pip", *install, cwd=PROJECT)
    done.touch()


def lint():
    for tool, *arguments in (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]):
        call(PROGRAMS / tool, *arguments, cwd=PROJECT)
    npm = shutil.which("npm") or sys.exit("Checking the pages' scripts needs npm.")
    os.environ["PATH"] = (
        f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"  # the pages' types are written by Python
    )
    call(npm, "install", "--no-audit", "--no-fund", "--no-package-lock", cwd=PROJECT)
    call(npm, "run", "check", cwd=PROJECT)


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is what meets an old Python)
        sys.exit("sketchfind needs Python 3.11 or later.")
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the command itself, which ends tidily
    if arguments[:1] == ["test"]:
        set_up("test")
        call(PROGRAMS / "python", "-m", "pytest", *arguments[1:], cwd=PROJECT)
    elif arguments == ["lint"]:
        set_up("test,lint")
        lint()
    else:
        set_up("heic,raw,video")
        call(PROGRAMS / "python", "-P", "-m", "sketchfind", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
