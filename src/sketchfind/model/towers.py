"""The model's two halves in the cache folder. Each is made by itself, so that pictures need not wait for words."""

import logging
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from sketchfind.arrays import Array
from sketchfind.errors import ModelUnavailable, reason_of
from sketchfind.files.paths import cache_folder
from sketchfind.model import download, manifest, published
from sketchfind.model.published import Copy, Span
from sketchfind.model.shapes import REPOSITORY, WEIGHTS_SHA256

_CONVERSIONS = {"vision": 7, "text": 2}  # raised whenever a tower's files change
_log = logging.getLogger(__name__)

Advance = Callable[[int | None], object]
"""Called often, so that it can raise to end the work: with the bytes downloaded, or None between downloads."""


@dataclass(frozen=True)
class Tower:
    name: Literal["vision", "text"]
    int8: bool
    merging: bool
    source: Path | None
    """A folder with the published files, to use instead of the hub."""

    @property
    def folder(self) -> Path:
        return cache_folder() / f"{self.name}-{WEIGHTS_SHA256[:12]}-{_CONVERSIONS[self.name]}-{self._form()}"

    @property
    def released_folder(self) -> Path:
        """Where version 0.1 kept both towers."""
        return cache_folder() / f"model-{WEIGHTS_SHA256[:12]}-2-{self._form()}"

    @property
    def spans(self) -> list[Span]:
        own = [published.VISION] if self.name == "vision" else [published.TEXT, published.TOKENIZER]
        return [published.HEADER, *own]

    @property
    def size(self) -> int:
        """Of its download, in bytes."""
        return sum(span.size for span in self.spans)

    def is_ready(self) -> bool:
        return not manifest.damaged_files(self.folder)

    def damage(self) -> list[str]:
        """A sentence for each bad file, after reading them all. None for a tower that was never made."""
        names = manifest.damaged_files(self.folder, thorough=True) if self.folder.exists() else []
        return [f"the model's {name} is missing or damaged" for name in names]

    def make(self, advance: Advance = lambda _: None, *, may_download: bool = True) -> None:
        """Convert the tower, or replace a damaged one. Its folder appears whole or not at all."""
        from filelock import FileLock, Timeout

        work = self.folder.with_suffix(".partial")
        lock = FileLock(self.folder.with_suffix(".lock"))
        try:
            cache_folder().mkdir(parents=True, exist_ok=True)
            while not lock.is_locked:  # another process may be making it
                advance(None)
                with suppress(Timeout):
                    lock.acquire(0.2)
                if not (lock.is_locked or may_download) and (work / published.HEADER.name).exists():
                    raise self.unavailable()  # rather than wait for that one's download
            if not self.is_ready():
                converted = work / "converted"
                shutil.rmtree(converted, ignore_errors=True)
                converted.mkdir(parents=True)
                self._convert(converted, advance, may_download)
                manifest.seal(converted)
                shutil.rmtree(self.folder, ignore_errors=True)
                converted.rename(self.folder)
            shutil.rmtree(work, ignore_errors=True)
        except OSError as error:
            # The path is not in the error, which a visitor may see.
            _log.warning("The model is kept in %s.", cache_folder())
            reason = reason_of(error)
            raise ModelUnavailable(f"the model could not be set up in the cache folder: {reason}") from error
        finally:
            lock.release()

    def unavailable(self) -> ModelUnavailable:
        if self.folder.exists():
            return ModelUnavailable("the model is damaged (`sketchfind index` mends it)")
        if self.folder.with_suffix(".partial").exists():
            part = "the model" if self.name == "vision" else "the model's part for words"
            return ModelUnavailable(
                f"{part} is not downloaded yet (`sketchfind index` or `serve` finishes that)"
            )
        return ModelUnavailable("the model is not set up (run `sketchfind index` with a network)")

    def _convert(self, folder: Path, advance: Advance, may_download: bool) -> None:
        """From the best source on this machine, or else from the hub."""
        from sketchfind.model import conversion, released

        is_text = self.name == "text"
        # Only at first: a damaged tower may be these very files, under their second names.
        if is_text and not self.folder.exists() and released.link_text(self.released_folder, folder):
            return
        copies = self._copies_on_disk()
        recovered = None if copies or is_text else released.vision_weights(self.released_folder)
        if not (copies or recovered):
            if not may_download:
                raise self.unavailable()
            copies = self._download(folder.parent, advance)
        read = recovered or published.weights_in(copies[0], copies[1])

        def weights(name: str) -> Array:
            advance(None)
            return read(name)

        if is_text:
            conversion.convert_text(weights, copies[2].read(), folder, int8=self.int8)
        else:
            conversion.convert_vision(weights, folder, int8=self.int8, merging=self.merging)

    def _copies_on_disk(self) -> list[Copy]:
        """One for each span, or none."""
        if self.source:
            published.check_folder(self.source)
            return [published.in_folder(self.source, span) for span in self.spans]
        copies = [copy for span in self.spans if (copy := download.in_hub_cache(span))]
        return copies if len(copies) == len(self.spans) else []

    def _download(self, work: Path, advance: Advance) -> list[Copy]:
        copies: list[Copy] = []

        def arrived(count: int) -> None:
            _announce(self)  # not before the first bytes, since a machine without a network keeps trying
            advance(count + sum(copy.span.size for copy in copies))

        for span in self.spans:
            copies.append(download.download(span, work / span.name, arrived))
        return copies

    def _form(self) -> str:
        is_unmerged = self.name == "vision" and not self.merging
        return ("int8" if self.int8 else "float32") + ("-unmerged" if is_unmerged else "")


@cache  # once, however often the download is resumed
def _announce(tower: Tower) -> None:
    part = "pictures" if tower.name == "vision" else "words"
    _log.warning("Downloading the model %s for %s, once: %.0f MB.", REPOSITORY, part, tower.size / 1e6)
