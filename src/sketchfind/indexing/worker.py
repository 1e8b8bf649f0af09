"""The process that reads and decodes originals, so that a crash in a decoder takes nothing else along.

It answers pickled requests. To a path it answers with the file's hash. If the next request is `DECODE`, it
sends each thumbnail and then the metadata; if it is `DETAIL`, the thumbnails have their parts; if it is
`DESCRIBE`, there is only the metadata. Any answer may be an exception instead.
"""

import os
import pickle
import sys
from collections.abc import Generator
from pathlib import Path

from sketchfind.errors import UnreadableFile
from sketchfind.media.formats import is_video, require_extra
from sketchfind.media.metadata import read_metadata
from sketchfind.media.pictures import content_of, digest_of, read_pictures
from sketchfind.media.thumbnails import AREA, make_thumbnail

READY = "ready"
DESCRIBE, DECODE, DETAIL = range(3)


def answers(path: Path) -> Generator[object, int | None, None]:
    """The hash is answered with the next request."""
    if is_video(path):
        require_extra("video")
        from sketchfind.media.video import key_frames, video_metadata

        if (yield digest_of(path)) != DESCRIBE:
            yield from map(make_thumbnail, key_frames(str(path), area=AREA))
        yield video_metadata(str(path))
    else:
        data = content_of(path)
        request = yield digest_of(data)
        if request == DETAIL:
            from sketchfind.media.parts import detailed_thumbnails

            yield from detailed_thumbnails(data, path.name)
        elif request == DECODE:
            yield from map(make_thumbnail, read_pictures(data, path.name, area=AREA))
        yield read_metadata(data, path.name)


def main() -> None:
    channel = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever a decoder prints stays out of the channel

    def send(message: object) -> None:
        pickle.dump(message, channel)
        channel.flush()

    send(READY)
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        request = pickle.load(sys.stdin.buffer)
        try:
            if isinstance(request, str):
                pending = answers(Path(request))
                send(next(pending))
            else:
                send(pending.send(request))
                for answer in pending:
                    send(answer)
        except (UnreadableFile, OSError) as error:
            send(error)


if __name__ == "__main__":
    main()
