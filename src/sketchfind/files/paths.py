"""Where things are kept unless the user says otherwise."""

import os
import sys
from collections.abc import Iterable
from importlib.util import find_spec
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
    """For this very environment, which need not be the one on the PATH. Those of pipx and uv have no pip."""
    wanted = f'"sketchfind[{",".join(sorted(extras))}]"'
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if Path(sys.prefix, "pipx_metadata.json").exists():
        return f"pipx runpip {Path(sys.prefix).name} install {wanted}"
    if not find_spec("pip"):
        return f"uv pip install --python {python} {wanted}"
    return f"{python} -m pip install {wanted}"
