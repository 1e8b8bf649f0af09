"""A PDF's pages as pictures, with their text, through PDFium."""

import threading
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from PIL import Image

from sketchfind.errors import UnreadableFile
from sketchfind.media.decoding import check_pages
from sketchfind.media.formats import require_extra
from sketchfind.media.srgb import size_within
from sketchfind.media.values import clean

MAX_PAGE_LETTERS = 20_000  # a broadsheet of small print

_PIXELS_A_POINT = 300 / 72  # a page has no pixels of its own, so its full size is that of a usual scan
_LONG_SIDES = (2000, 8000)  # but scanners and converters state all sorts of paper sizes
_PAGES_AN_OPENING = 4  # PDFium keeps whatever it has read until the document is closed
_FIELDS = {"Title": "title", "Subject": "description", "Keywords": "keywords", "CreationDate": "created"}
_WORD_BREAKS = dict.fromkeys([2, 0xFFFE])  # PDFium's marks for a hyphen at the end of a line

_pdfium = threading.Lock()  # it must not run in two threads at once, even on different documents


class Pdf:
    def __init__(self, source: bytes | Path) -> None:
        require_extra("pdf")
        self._source = source
        self._pages_read = 0
        with _pdfium:
            self._document = _open(source)
            self.page_count = len(self._document)

    def close(self) -> None:
        with _pdfium:
            self._document.close()

    def read_page(self, index: int, area: int | None) -> tuple[Image.Image, tuple[int, int], str]:
        """The page as a viewer shows it, its full size, and its text."""
        with _pdfium:
            self._pages_read += 1
            if self._pages_read % _PAGES_AN_OPENING == 0:
                with closing(self._document):
                    self._document = _open(self._source)
            with closing(self._document[index]) as page:
                size = _full_size(*page.get_size())
                return _render(page, *size_within(size, area)), size, _text(page)

    def fields(self) -> list[tuple[str, bytes]]:
        with _pdfium:
            return [(name, self._document.get_metadata_value(key).encode()) for key, name in _FIELDS.items()]


def pdf_fields(source: bytes | Path) -> Iterator[tuple[str, bytes]]:
    with closing(Pdf(source)) as pdf:
        return iter(pdf.fields())


def _open(source: bytes | Path) -> Any:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(source)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        reason = (
            "the PDF is encrypted, and needs a password" if locked else "the PDF is damaged or has no pages"
        )
        raise UnreadableFile(reason) from None
    try:
        check_pages(len(document))
    except UnreadableFile:
        document.close()
        raise
    return document


def _full_size(width: float, height: float) -> tuple[int, int]:
    shortest, longest = (side / max(width, height) for side in _LONG_SIDES)
    scale = min(max(_PIXELS_A_POINT, shortest), longest)
    return max(1, round(width * scale)), max(1, round(height * scale))


def _render(page: Any, width: int, height: int) -> Image.Image:
    """Not by `page.render`, which takes a scale and rounds the size up."""
    from pypdfium2 import PdfBitmap, raw

    with closing(PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGR)) as bitmap:
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
        raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, raw.FPDF_ANNOT)
        image: Image.Image = bitmap.to_pil()  # a copy, as Pillow has no such layout
        return image


def _text(page: Any) -> str:
    with suppress(RuntimeError), closing(page.get_textpage()) as layer:
        text = layer.get_text_range(count=min(layer.count_chars(), MAX_PAGE_LETTERS))
        return clean(text.translate(_WORD_BREAKS))
    return ""
