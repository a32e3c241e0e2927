"""Which of a PDF's words a person can see.

Text can be hidden in many ways: colour, opacity, clipping, a shape on top. Drawing the page with
and without its text catches them all at once, because hidden words change no pixel.
"""

import math

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from extraction.document import Rect
from extraction.reading.draft import DraftWord
from extraction.reading.ocr.print import WIDTH, holds_print
from extraction.reading.pdf.frame import Frame
from extraction.reading.pictures import scale_for

_FAINTEST = 20  # of 255: the least difference from the background that can be read
_SMALLEST = 3.5  # points, on a page as wide as A4
_A4_WIDTH = 595


class PagePixels:
    """One page's pixels. Making it blanks the text of the PDFium page that it is given."""

    def __init__(self, page: pdfium.PdfPage, frame: Frame) -> None:
        self._scale = scale_for(page, WIDTH)
        self._smallest = _SMALLEST * min(frame.width, frame.height) / _A4_WIDTH
        self._shown = self._draw(page, frame)
        for item in list(page.get_objects(filter=[raw.FPDF_PAGEOBJ_TEXT])):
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
        return word.style.size < min(self._smallest, 1.5 * _SMALLEST) and any(map(str.isalnum, word.text))

    def shows(self, word: DraftWord) -> bool:
        shown, bare = self._patch(self._shown, word), self._patch(self._bare, word)
        if self._too_small(word) or not shown.size or np.abs(shown - bare).max() < _FAINTEST:
            return False
        # White words across black ones sit on changed pixels, but are no more visible for that.
        return (
            not word.style.color
            or np.abs(bare - list(bytes.fromhex(word.style.color[1:]))).max() >= _FAINTEST
        )

    def has_ink_under(self, word: DraftWord) -> bool:
        """Whether something other than text is drawn there, as a scan is under its text layer."""
        bare = self._patch(self._bare, word)
        return bool(bare.size and not self._too_small(word) and np.ptp(bare[:, :, 1]) > 3 * _FAINTEST)

    def drawn_share(self) -> float:
        """How much of the page has sharp edges that are not text: print in a picture, or outlines."""
        green = self._bare[::2, :, 1].astype(np.int16)
        return float((np.abs(np.diff(green, axis=1)) > 2 * _FAINTEST).mean()) if green.shape[1] > 1 else 0.0

    def has_print_beside(self, words: list[DraftWord]) -> bool:
        """Whether print is drawn, in a picture or as outlines, where the file has none of these words."""
        covered = np.zeros(self._bare.shape[:2], dtype=bool)
        for rect in filter(None, (word.rect for word in words)):
            x0, top, x1, bottom = (max(round(edge * self._scale), 0) for edge in rect)
            covered[top : bottom + 1, x0 : x1 + 1] = True
        return holds_print(self._bare[:, :, 1], covered)


def _outlines_of(word: DraftWord, shapes: list[Rect]) -> list[Rect]:
    """The shapes that draw a word's letters, if any do."""
    if word.rect is None:
        return []
    x0, top, x1, bottom = word.rect
    inside = [
        s for s in shapes if top - 1 < s.top and s.bottom < bottom + 1 and x0 - 1 < s.x0 and s.x1 < x1 + 1
    ]
    enough = len(inside) >= len(word.text) / 2 and sum(s.x1 - s.x0 for s in inside) > 0.3 * (x1 - x0)
    return inside if enough else []


def sort_words(
    words: list[tuple[DraftWord, bool]], shapes: list[Rect], pixels: PagePixels
) -> tuple[list[DraftWord], list[DraftWord], list[Rect]]:
    """The visible words, the hidden ones, and the shapes that are not letters.

    Each word comes with whether the file paints it.
    """
    seen = [painted and pixels.shows(word) for word, painted in words]
    letters: set[Rect] = set()
    for index, (word, _) in enumerate(words):
        # Browsers print made-up bold as shapes, with invisible text on top for searching.
        if not seen[index] and pixels.has_ink_under(word) and (outlines := _outlines_of(word, shapes)):
            seen[index] = True
            word.style = word.style._replace(bold=True)
            letters.update(outlines)
    if seen.count(True) < max(seen.count(False) / 2, 1):
        # A scan's text layer is invisible by design, and lies on the print that it transcribes.
        layer = [shown or pixels.has_ink_under(word) for (word, _), shown in zip(words, seen, strict=True)]
        seen = layer if layer.count(True) > len(layer) / 2 else seen
    visible = [word for (word, _), shown in zip(words, seen, strict=True) if shown]
    hidden = [word for (word, _), shown in zip(words, seen, strict=True) if not shown]
    return visible, hidden, [shape for shape in shapes if shape not in letters]
