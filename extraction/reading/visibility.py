"""Which of a PDF's words a person can see.

Text can be hidden in many ways: colour, opacity, clipping, a shape on top. Drawing the page with
and without its text catches them all at once, because hidden words change no pixel.
"""

import ctypes
import math

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from extraction.document import Rect
from extraction.reading.draft import DraftWord
from extraction.reading.pdf_frame import Frame
from extraction.reading.pdf_glyphs import Glyph
from extraction.reading.pictures import scale_for

_FAINTEST = 20  # of 255: the least difference from the background that can be read
_SMALLEST = 3.5  # points, on a page as wide as A4
_A4_WIDTH = 595
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


def _text_objects(page: pdfium.PdfPage) -> list[pdfium.PdfObject]:
    return list(page.get_objects(filter=[raw.FPDF_PAGEOBJ_TEXT]))


def _paint(handle: object) -> str:
    mode = raw.FPDFTextObj_GetTextRenderMode(handle)
    rgba = [ctypes.c_uint() for _ in range(4)]
    transparent = raw.FPDFPageObj_GetFillColor(handle, *rgba) and rgba[3].value < _FAINTEST
    if mode in _UNPAINTED or (transparent and mode == raw.FPDF_TEXTRENDERMODE_FILL):
        return "none"
    outlined = mode in (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_FILL_STROKE)
    return "outlined" if outlined else "plain"


def mark_paint(page: pdfium.PdfPage, frame: Frame, glyphs: list[Glyph]) -> None:
    """Add what pdfplumber does not report: glyphs that are never painted, and those outlined to look bold.

    Unpainted text that lies over visible text would otherwise borrow its pixels.
    """
    if all(_paint(item.raw) == "plain" for item in _text_objects(page)):
        return
    text = page.get_textpage()
    paints = {}
    x, y = ctypes.c_double(), ctypes.c_double()
    for index in range(text.count_chars()):
        handle = raw.FPDFText_GetTextObject(text, index)
        if handle and (paint := _paint(handle)) != "plain" and raw.FPDFText_GetCharOrigin(text, index, x, y):
            left, baseline = frame.from_file(x.value, y.value)
            for across in (math.floor(left * 2), math.ceil(left * 2)):
                for down in (math.floor(baseline * 2), math.ceil(baseline * 2)):
                    paints[raw.FPDFText_GetUnicode(text, index), across, down] = paint
    text.close()
    for glyph in glyphs:
        found = paints.get((ord(glyph.text[0]), round(glyph.x * 2), round(glyph.y * 2)))
        if found == "none":
            glyph.painted = False
        elif found == "outlined":
            glyph.style = glyph.style._replace(bold=True, color="")


class Sight:
    """One page's pixels. Making it blanks the text of the PDFium page that it is given."""

    def __init__(self, page: pdfium.PdfPage, frame: Frame) -> None:
        self._scale = scale_for(page, 850)
        self._smallest = _SMALLEST * min(frame.width, frame.height) / _A4_WIDTH
        self._shown = self._draw(page, frame)
        for item in _text_objects(page):
            raw.FPDFTextObj_SetTextRenderMode(item.raw, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
            # PDFium draws Type 3 glyphs whatever their mode.
            raw.FPDFPageObj_Transform(item.raw, 1, 0, 0, 1, 1e6, 1e6)
        self._bare = self._draw(page, frame)

    def _draw(self, page: pdfium.PdfPage, frame: Frame) -> NDArray[np.uint8]:
        bitmap = page.render(scale=self._scale, rotation=-frame.turn % 360, rev_byteorder=True)
        return np.array(bitmap.to_numpy()[:, :, :3])

    def _patch(self, pixels: NDArray[np.uint8], word: DraftWord) -> NDArray[np.int16]:
        x0, top, x1, bottom = (edge * self._scale for edge in word.rect or Rect(0, 0, 0, 0))
        # The middle of the line, so that the lines above and below lend no ink.
        inset = 0.25 * word.style.size * self._scale if any(map(str.isalnum, word.text)) else 0
        rows = slice(max(int(top + inset), 0), max(math.ceil(bottom - inset), 0))
        return pixels[rows, max(int(x0), 0) : max(math.ceil(x1), 0)].astype(np.int16)

    def _too_small(self, word: DraftWord) -> bool:
        return word.style.size < min(self._smallest, 1.5 * _SMALLEST)

    def shows(self, word: DraftWord) -> bool:
        shown, bare = self._patch(self._shown, word), self._patch(self._bare, word)
        if self._too_small(word) or not shown.size or np.abs(shown - bare).max() < _FAINTEST:
            return False
        # White words across black ones sit on changed pixels, but are no more visible for that.
        return not word.style.color or np.abs(bare - list(bytes.fromhex(word.style.color[1:]))).max() >= _FAINTEST

    def has_ink_under(self, word: DraftWord) -> bool:
        """Whether something other than text is drawn there, as a scan is under its text layer."""
        bare = self._patch(self._bare, word)
        return bool(bare.size and not self._too_small(word) and np.ptp(bare[:, :, 1]) > 3 * _FAINTEST)

    def drawn_share(self) -> float:
        """How much of the page has sharp edges that are not text: print in a picture, or outlines."""
        green = self._bare[::2, :, 1].astype(np.int16)
        return float((np.abs(np.diff(green, axis=1)) > 2 * _FAINTEST).mean()) if green.shape[1] > 1 else 0.0
