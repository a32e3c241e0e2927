"""How many highlights lie on their words, by PDFium's own characters and its own mapping to the screen.

Usage: python -m measure.highlights FILE.pdf...
"""

import ctypes
import sys
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from rapidfuzz.fuzz import ratio

from extraction.facts import Fact
from extraction.pipeline import extract
from extraction.reading.draft import normalise
from extraction.vocabulary import squeeze

Margins = tuple[float, float, float, float]
_GRID = 100_000
_VARIANTS: dict[str, tuple[int, Margins | None]] = {
    "as sent": (0, None),
    "cropped": (0, (9, 4, 2, 7)),
    "turned 90 and cropped": (90, (9, 4, 2, 7)),
    "turned 180": (180, None),
    "turned 270 and cropped": (270, (9, 4, 2, 7)),
}


def reframed(data: bytes, rotation: int, margins: Margins | None) -> bytes:
    """The same PDF with its pages rotated, and cropped by points on the left, bottom, right and top."""
    pdf = pdfium.PdfDocument(data)
    for page in pdf:
        page.set_rotation((page.get_rotation() + rotation) % 360)
        if margins:
            left, bottom, right, top = page.get_bbox()
            page.set_cropbox(left + margins[0], bottom + margins[1], right - margins[2], top - margins[3])
    pdf.save(buffer := BytesIO())
    return buffer.getvalue()


def _characters(page: pdfium.PdfPage) -> list[tuple[str, float, float]]:
    text, found = page.get_textpage(), []
    x, y = ctypes.c_int(), ctypes.c_int()
    for index in range(text.count_chars()):
        left, bottom, right, top = text.get_charbox(index)
        raw.FPDF_PageToDevice(page, 0, 0, _GRID, _GRID, 0, (left + right) / 2, (bottom + top) / 2, x, y)
        found.append((chr(raw.FPDFText_GetUnicode(text, index)), x.value / _GRID, y.value / _GRID))
    return found


def misplaced(data: bytes, facts: Iterable[Fact]) -> list[Fact]:
    """The facts whose boxes do not hold their quote's letters, and only those."""
    pages = [_characters(page) for page in pdfium.PdfDocument(data)]
    wrong = []
    for fact in facts:
        inside = "".join(
            character
            for box in fact.boxes
            for character, x, y in pages[box.page - 1]
            if box.x0 <= x <= box.x1 and box.top <= y <= box.bottom
        )
        # Sorted, because PDFium's order of characters changes with the page's rotation.
        if not fact.boxes or ratio(sorted(squeeze(normalise(inside))), sorted(squeeze(fact.quote))) < 95:
            wrong.append(fact)
    return wrong


def main(paths: list[str]) -> None:
    for name, (rotation, margins) in _VARIANTS.items():
        total = wrong = 0
        for path in paths:
            data = reframed(Path(path).read_bytes(), rotation, margins)
            extraction = extract(data)
            scanned = {page.number for page in extraction.document.pages if page.ocr}
            facts = [
                fact for fact in extraction.checked.facts if not scanned & {box.page for box in fact.boxes}
            ]
            total += len(facts)
            wrong += len(misplaced(data, facts))
        print(f"{name}: {total - wrong} of {total} ({1 - wrong / total:.1%})")


if __name__ == "__main__":
    main(sys.argv[1:])
