"""Finds the published weights: in a folder that the user names, or on the model hub."""

import hashlib
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sketchfind.errors import ModelUnavailable
from sketchfind.model.shapes import REPOSITORY, WEIGHTS_SHA256

WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.model"
SIZES = {TOKENIZER: 4_241_003, WEIGHTS: 1_500_800_904}
_REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
_log = logging.getLogger(__name__)

Step = Callable[[int, int], object]
"""Called with the bytes downloaded and the bytes in all."""


def check_folder(folder: Path) -> None:
    """A quick look at a folder that is said to hold the model."""
    for name, size in SIZES.items():
        if not (folder / name).is_file() or (folder / name).stat().st_size != size:
            raise ModelUnavailable(f"{folder} does not hold the {name} of {REPOSITORY}")


def published_folder(named: Path | None, step: Step) -> Path:
    """A folder with the model's files, their content checked."""
    folder = named or _download(step)
    check_folder(folder)
    with (folder / WEIGHTS).open("rb") as stream:
        if hashlib.file_digest(stream, "sha256").hexdigest() != WEIGHTS_SHA256:
            raise ModelUnavailable(f"{folder / WEIGHTS} is damaged, or is not the published {REPOSITORY}")
    return folder


def _download(step: Step) -> Path:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
    from tqdm import tqdm

    finished = 0

    class Relay(tqdm):  # type: ignore[type-arg]
        def __init__(self, *, initial: int = 0, **_: Any) -> None:
            super().__init__(disable=True)
            self.received = initial
            if name == WEIGHTS:
                _log.warning(
                    "Downloading the model %s, once: %.1f GB.", REPOSITORY, sum(SIZES.values()) / 1e9
                )

        def update(self, n: float | None = 1) -> None:
            self.received += int(n or 0)
            step(finished + self.received, sum(SIZES.values()))

    for name, size in SIZES.items():
        try:
            if not try_to_load_from_cache(REPOSITORY, name, revision=_REVISION):
                # With no network this fails at once, where the download would retry for half a minute.
                get_hf_file_metadata(hf_hub_url(REPOSITORY, name, revision=_REVISION), timeout=10)
            path = hf_hub_download(REPOSITORY, name, revision=_REVISION, tqdm_class=Relay)
        except Exception as error:  # the hub's client passes on those of three HTTP stacks
            reason = str(error).partition("\n")[0].partition(". ")[0] or type(error).__name__
            raise ModelUnavailable(f"the model could not be downloaded ({reason})") from error
        finished += size
    return Path(path).parent
