"""The limits of every decoder, and the one place where their failures become `UnreadableFile`."""

import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from PIL import Image, UnidentifiedImageError

from sketchfind.errors import UnreadableFile

MAX_PIXELS = 256_000_000
MAX_PAGES = 5_000
MAX_FILE_BYTES = 2**30
CUT_SHORT = "the end of the file is missing"

_BREAKS_OFF = re.compile("truncated|end of file|insufficient input", re.IGNORECASE)
_TOO_MANY_PIXELS = f"more than the limit of {MAX_PIXELS // 10**6} megapixels"


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UnreadableFile(f"{width} x {height} is {_TOO_MANY_PIXELS}")


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise UnreadableFile(f"more than the limit of {MAX_PAGES:,} pages")


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise UnreadableFile(f"larger than the limit of {MAX_FILE_BYTES / 2**30:g} GiB")


class _PillowSettings:
    """Our pixel limit and silence, for just as long as some thread is decoding.

    Both are process-wide. Counting the users lets threads overlap and still restores the host's values.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._undo = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            self._users += 1
            if self._users == 1:
                self._undo.enter_context(warnings.catch_warnings())
                warnings.filterwarnings("ignore", module=r"PIL\.|pillow_")
                self._undo.callback(setattr, Image, "MAX_IMAGE_PIXELS", Image.MAX_IMAGE_PIXELS)
                Image.MAX_IMAGE_PIXELS = MAX_PIXELS

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._undo.close()


_pillow_settings = _PillowSettings()


@contextmanager
def decoding() -> Iterator[None]:
    """Run a decoder on a file that may hold anything. Do not yield from inside this block."""
    try:
        with _pillow_settings:
            yield
    except UnreadableFile:
        raise
    except Image.DecompressionBombError as error:
        raise UnreadableFile(_TOO_MANY_PIXELS) from error
    except MemoryError as error:
        raise UnreadableFile("there is not enough memory to decode it") from error
    except UnidentifiedImageError as error:
        raise UnreadableFile("the header is damaged or of an unsupported kind") from error
    except Exception as error:  # on damaged input, decoders raise every kind there is
        raise UnreadableFile(f"cannot be decoded: {_reason(error)}") from error


def _reason(error: Exception) -> str:
    """Decoders write for their own developers, so their words stay in the exception's cause."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    if _BREAKS_OFF.search(str(error)):
        return "the file is truncated"
    return "the file is damaged, or is a variant of its format that is not supported"
