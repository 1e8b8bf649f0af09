"""Reads the descriptive fields of IPTC records."""

import io
from contextlib import suppress

from PIL.IptcImagePlugin import IptcImageFile

from sketchfind.media.values import Fields, legacy_text

_DATASETS = {"titles": 5, "keywords": 25, "towns": 90, "regions": 95, "countries": 101, "captions": 120}
_DATE, _TIME = 55, 60


class _Records(IptcImageFile):
    """Pillow's parser, for records from any container: its `getiptcinfo` takes only JPEG and TIFF."""

    def _open(self) -> None:
        with suppress(Exception):  # it stops at damage, or at finding no pixels, and keeps what came before
            super()._open()
        self._mode, self._size = "L", (1, 1)


def read_iptc(records: bytes) -> Fields:
    found = _Records(io.BytesIO(records)).info

    def texts(dataset: int) -> list[str]:
        value = found.get((2, dataset))
        return [legacy_text(each) for each in (value if isinstance(value, list) else [value]) if each]

    time = "".join(texts(_TIME)[:1])
    dates = [f"{day}T{time}" for day in texts(_DATE)]
    return {name: texts(dataset) for name, dataset in _DATASETS.items()} | {"dates": dates}
