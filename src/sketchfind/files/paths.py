"""Where things are kept unless the user says otherwise."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

import platformdirs


def absolute(path: str | os.PathLike[str]) -> Path:
    """With `~` and `..` worked out. Links stay as the user named them."""
    return Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111


def identity(folder: str | Path, status: os.stat_result | None = None) -> str:
    """The same for every name of one folder: through a link, or in another letter case."""
    status = status or Path(folder).stat()
    # Some network and cloud drives give every folder the number 0.
    return f"{status.st_dev} {status.st_ino or ascii(os.path.realpath(folder))}"


def outermost(paths: Iterable[Path]) -> list[Path]:
    """Those that lie within none of the others, sorted."""
    kept: list[Path] = []
    for path in sorted(paths):
        if not (kept and path.is_relative_to(kept[-1])):
            kept.append(path)
    return kept


def default_index() -> Path:
    return absolute(
        os.environ.get("SKETCHFIND_INDEX") or platformdirs.user_data_path("sketchfind", False) / "index"
    )


def cache_folder() -> Path:
    """For the converted model."""
    return absolute(os.environ.get("SKETCHFIND_CACHE") or platformdirs.user_cache_path("sketchfind", False))


def named_model() -> Path | None:
    return absolute(named) if (named := os.environ.get("SKETCHFIND_MODEL")) else None


def install_command(extras: Iterable[str]) -> str:
    """For this very Python, which need not be the one on the PATH."""
    return f'{sys.executable} -m pip install "sketchfind[{",".join(sorted(extras))}]"'
