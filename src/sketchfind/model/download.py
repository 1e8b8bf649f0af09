"""Gets spans of the published model from the model hub, or from the cache of the hub's client."""

import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from pathlib import Path

from sketchfind.errors import ModelUnavailable
from sketchfind.model import published
from sketchfind.model.published import REVISION, Copy, Span
from sketchfind.model.shapes import REPOSITORY

_TIMEOUT_SECONDS = 20  # of silence; a mirror may first have to ask the hub
_FRUITLESS_TRIES, _PAUSE_SECONDS = 4, 1.0  # rides out a change of Wi-Fi

Step = Callable[[int, int], object]
"""Called with the bytes downloaded and the bytes in all. Both are 0 until a download has begun."""


def in_hub_cache(span: Span) -> Copy | None:
    """Where another program, or an earlier sketchfind, has left the whole file."""
    from huggingface_hub import try_to_load_from_cache

    path = try_to_load_from_cache(REPOSITORY, span.file, revision=REVISION)
    with suppress(OSError):
        if isinstance(path, str) and (copy := Copy(span, Path(path), span.start)).verified() == span.size:
            return copy
    return None


def download(span: Span, path: Path, advance: Callable[[int], object]) -> Copy:
    """Fill `path` with the span, going on from what it holds. `advance` hears how many bytes that is."""
    copy = Copy(span, path)
    path.touch()
    verified = _cut_at_damage(copy, 0)
    furthest, fruitless = path.stat().st_size, 0
    tries = 1  # without a network, give up at once
    while verified < span.size:
        try:
            with closing(_stream(span, path.stat().st_size)) as blocks, path.open("ab") as file:
                for block in blocks:
                    tries = _FRUITLESS_TRIES
                    file.write(block)
                    advance(file.tell())
                    if file.tell() >= min(verified + published.CHUNK, span.size):
                        file.flush()
                        verified = _cut_at_damage(copy, verified)
                        if path.stat().st_size < file.tell():
                            raise _Interrupted("what arrived is not the published file")
        except _Interrupted as error:
            fruitless = 0 if path.stat().st_size > furthest else fruitless + 1
            furthest = max(furthest, path.stat().st_size)
            if fruitless >= tries:
                raise ModelUnavailable(f"the model could not be downloaded ({error})") from error
            time.sleep(fruitless * _PAUSE_SECONDS)
    return copy


def _cut_at_damage(copy: Copy, trusted: int) -> int:
    """Drop the first whole chunk that is wrong, and all after it. Returns the verified bytes."""
    verified = copy.verified(trusted)
    if copy.path.stat().st_size >= min(verified + published.CHUNK, copy.span.size):
        with copy.path.open("r+b") as file:
            file.truncate(verified)
    return verified


class _Interrupted(Exception):
    """The transfer failed. The message names no address, since a visitor may see it."""


def _stream(span: Span, skip: int) -> Generator[bytes, None, None]:
    """The span's bytes after the first `skip`.

    Through the client's bare session, which follows HF_ENDPOINT, proxies and HF_HUB_OFFLINE. Its download
    functions would add the user's token and details of the system, and can only fetch whole files.
    """
    from huggingface_hub import get_session, hf_hub_url

    first = span.start + skip
    url = hf_hub_url(REPOSITORY, span.file, revision=REVISION)
    headers = {
        "Range": f"bytes={first}-{span.stop - 1}",
        "Accept-Encoding": "identity",
        "User-Agent": "sketchfind",
    }
    try:
        with get_session().stream("GET", url, headers=headers, timeout=_TIMEOUT_SECONDS) as response:
            if response.status_code not in (200, 206):
                raise _Interrupted(f"the hub answered {response.status_code}")
            at = first if response.status_code == 206 else 0  # a mirror may ignore the range
            for block in response.iter_bytes():
                yield block[max(0, first - at) : span.stop - at]
                at += len(block)
                if at >= span.stop:
                    return
        raise _Interrupted("the hub's file is too short")
    except _Interrupted:
        raise
    except Exception as error:  # the client's HTTP library differs between its versions
        raise _Interrupted(f"no connection to the hub: {type(error).__name__}") from error
