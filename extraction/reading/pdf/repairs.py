"""What PDFium knows about a page's glyphs and pdfplumber does not."""

import ctypes
import math
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extraction.reading.pdf.frame import Frame, rect_between
from extraction.reading.pdf.glyphs import UNMAPPED, Glyph

_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_OUTLINED = (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_FILL_STROKE)
_FAINTEST_ALPHA = 20  # of 255
_MAX_UNMAPPED = 300  # with more, the page goes to OCR anyway


def _paint(handle: object) -> str:
    mode = raw.FPDFTextObj_GetTextRenderMode(handle)
    rgba = [ctypes.c_uint() for _ in range(4)]
    transparent = raw.FPDFPageObj_GetFillColor(handle, *rgba) and rgba[3].value < _FAINTEST_ALPHA
    if mode in _UNPAINTED or (transparent and mode == raw.FPDF_TEXTRENDERMODE_FILL):
        return "none"
    return "outlined" if mode in _OUTLINED else "plain"


def mark_paint(page: pdfium.PdfPage, frame: Frame, glyphs: list[Glyph]) -> None:
    """Mark glyphs that are never painted, and those outlined to look bold.

    Unpainted text that lies over visible text would otherwise borrow its pixels.
    """
    if all(_paint(item.raw) == "plain" for item in page.get_objects(filter=[raw.FPDF_PAGEOBJ_TEXT])):
        return
    paints = {}
    x, y = ctypes.c_double(), ctypes.c_double()
    with closing(page.get_textpage()) as text:
        for index in range(text.count_chars()):
            handle = raw.FPDFText_GetTextObject(text, index)
            paint = _paint(handle) if handle else "plain"
            if paint != "plain" and raw.FPDFText_GetCharOrigin(text, index, x, y):
                left, baseline = frame.from_file(x.value, y.value)
                for across in (math.floor(left * 2), math.ceil(left * 2)):
                    for down in (math.floor(baseline * 2), math.ceil(baseline * 2)):
                        paints[raw.FPDFText_GetUnicode(text, index), across, down] = paint
    for glyph in glyphs:
        found = paints.get((ord(glyph.text[0]), round(glyph.x * 2), round(glyph.y * 2)))
        if found == "none":
            glyph.painted = False
        elif found == "outlined":
            glyph.style = glyph.style._replace(bold=True, color="")


def name_unmapped(page: pdfium.PdfPage, frame: Frame, glyphs: list[Glyph]) -> None:
    """Browsers give a ligature's letters as replacement text (ActualText), which pdfminer ignores."""
    unmapped = [glyph for glyph in glyphs if glyph.text == UNMAPPED]
    if not 0 < len(unmapped) <= _MAX_UNMAPPED:
        return
    replacements = []
    with closing(page.get_textpage()) as text:
        for index in range(text.count_chars()):
            handle = raw.FPDFText_GetTextObject(text, index)
            marks = range(raw.FPDFPageObj_CountMarks(handle)) if handle else ()
            kinds = (
                raw.FPDFPageObjMark_GetParamValueType(raw.FPDFPageObj_GetMark(handle, n), b"ActualText")
                for n in marks
            )
            if raw.FPDF_OBJECT_STRING in kinds:
                x0, y0, x1, y1 = text.get_charbox(index)
                rect = rect_between(frame.from_file(x0, y0), frame.from_file(x1, y1))
                replacements.append((chr(raw.FPDFText_GetUnicode(text, index)), rect))
    for glyph in unmapped:
        letters = "".join(
            character
            for character, rect in replacements
            if glyph.x <= (rect.x0 + rect.x1) / 2 <= glyph.x + glyph.width
            and glyph.y - glyph.style.size < (rect.top + rect.bottom) / 2 < glyph.y + 0.2 * glyph.style.size
        )
        glyph.text = letters.strip() or UNMAPPED
