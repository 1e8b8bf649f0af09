"""Tells a file that was edited from one that only got other permissions or another hard link.

Both change its change time, and some editors restore its size and modification time. So a file's stamp,
"size mtime ctime", is stored with a hash of its attributes and a hash of a few of its blocks.
"""

import hashlib
import os

# An edit of the metadata shows at the start, and one of compressed pixels shows everywhere after it.
_HEAD_BYTES, _BLOCK_BYTES, _BLOCKS = 128 * 1024, 4096, 4
_UNCOMPRESSED = (".bmp", ".tif", ".tiff")  # a retouch could lie between the blocks


def is_current(stored: str, stamp: str) -> bool:
    return stored == stamp or stored.startswith(stamp + " ")


def with_sample(stamp: str, path: str) -> str:
    """The stamp as it is stored. Without the sample if the file cannot be read."""
    try:
        with open(path, "rb", buffering=0) as file:
            status = os.fstat(file.fileno())
            blocks = [file.read(_HEAD_BYTES)]
            for number in range(1, _BLOCKS + 1) if status.st_size > _HEAD_BYTES else ():
                file.seek((status.st_size - _BLOCK_BYTES) * number // _BLOCKS)
                blocks.append(file.read(_BLOCK_BYTES))
    except OSError:
        return stamp
    attributes = f"{status.st_mode} {status.st_nlink} {status.st_uid} {status.st_gid}".encode()
    return f"{stamp} {_hash(attributes)} {_hash(b''.join(blocks))}"


def has_same_content(path: str, earlier: str, now: str) -> bool:
    """Judged by two results of `with_sample`."""
    match earlier.split(), now.split():
        case [*times, _, attributes, sample], [*times_now, _, attributes_now, sample_now] if times:
            explained = attributes != attributes_now or not path.lower().endswith(_UNCOMPRESSED)
            return (times, sample) == (times_now, sample_now) and explained
    return False


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
