"""JPEG XL's Pillow plugin. Import this only once the `jxl` extra is known to be there."""

from PIL import ImageFile
from pillow_jxl.JpegXLImagePlugin import JXLImageFile


class JxlFile(JXLImageFile):  # type: ignore[misc]
    def load_prepare(self) -> None:
        # The plugin lists its tile as a plain tuple, which Pillow 13.1 cannot sort.
        self.tile: list[ImageFile._Tile] = [ImageFile._Tile(*each) for each in self.tile]
        super().load_prepare()
