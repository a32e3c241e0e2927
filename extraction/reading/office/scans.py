"""Pages that were scanned or captured and then pasted into a word processor."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from extraction.document import Document, Notice
from extraction.reading.draft import MAX_PAGES, DraftLine, as_stamp, assemble
from extraction.reading.flow.blocks import Block
from extraction.reading.flow.order import flow_lines
from extraction.refusal import NeedsOcr, Refusal

if TYPE_CHECKING:
    from PIL.Image import Image

_SMALLEST_FILE = 4000  # bytes
_NARROWEST = 500  # pixels; a page that has fewer across cannot be read
_OCR = Notice("ocr", "The document holds pictures of text, which were read by OCR. Check the spelling.")


def read_with_scans(
    format: str, blocks: Sequence[Block], pictures: Iterable[bytes], *, ocr: bool
) -> Document:
    lines, notices = flow_lines(blocks)
    printed = list(islice(filter(_holds_print, pictures), MAX_PAGES + 1))
    if len(printed) > MAX_PAGES:
        raise Refusal("too-many-pages", f"The document has more than {MAX_PAGES} scanned pages.")
    if printed:
        if not ocr:
            raise NeedsOcr
        lines, more = _with_scans(lines, printed)
        notices += more
    return assemble(format, lines, notices=notices)


def _opened(picture: bytes) -> "Iterator[Image]":
    from extraction.reading.ocr.image import open_pages

    return islice(open_pages(picture), 1)


def _holds_print(picture: bytes) -> bool:
    if len(picture) < _SMALLEST_FILE:
        return False
    # Imported here, since most documents have no picture.
    import numpy as np

    from extraction.reading.ocr.print import WIDTH, holds_print

    try:
        (image,) = _opened(picture)
    except (OSError, ValueError, SyntaxError):  # a drawing in a vector format, or a damaged picture
        return False
    if image.width < _NARROWEST:
        return False
    grey = image.convert("L").resize((WIDTH, max(image.height * WIDTH // image.width, 1)))
    return holds_print(np.asarray(grey))


def _with_scans(typed: list[DraftLine], pictures: list[bytes]) -> tuple[list[DraftLine], list[Notice]]:
    from extraction.reading.ocr.image import scan
    from extraction.reading.ocr.print import FEWEST_WORDS, is_stamp

    scanned, _, notices = scan(image for picture in pictures for image in _opened(picture))
    words = [word for line in scanned for word in line.words]
    if len(words) < FEWEST_WORDS:
        return typed, notices
    # Where the pictures stand on the document's pages is not known, so their words have no place either.
    for line in scanned:
        line.page, line.order = None, line.order + len(typed)
        line.words = [replace(word, rect=None, edges=()) for word in line.words]
    if is_stamp(typed, words):
        typed = as_stamp(typed)
    return sorted(typed + scanned, key=lambda line: line.furniture), [_OCR, *notices]
