"""A word processor's file as LibreOffice lays it out, with the place of each word that we read from it.

The text and its offsets stay those of our own reader, so facts do not depend on LibreOffice.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import pypdfium2 as pdfium

from extraction.document import Document, Line, Page, Rect, Word
from extraction.reading.draft import MAX_PAGES, normalise

_ENOUGH = 0.97  # of the characters. With fewer found, facts would be left without a highlight.
_SHORTEST = 4  # characters, of a piece of a line that is looked for by itself
_MOST_PLACES = 200  # that are tried for one piece

Place = tuple[int, Rect]  # of a character, with the number of its page


class _Piece(NamedTuple):
    """Characters of the document that should stand together on the page."""

    text: str
    offsets: Sequence[int]


def placed(document: Document, pdf: bytes) -> Document | None:
    """The document with the PDF's pages, in its printed lines. None where the PDF does not show its text."""
    with closing(pdfium.PdfDocument(pdf)) as printed:
        if len(printed) > MAX_PAGES:
            return None
        pages = tuple(Page(number, *page.get_size()) for number, page in enumerate(printed, start=1))
        characters = [each for page in pages for each in _characters(printed, page)]
    pieces = [_piece(document, line) for line in document.lines]
    found = _find(pieces, "".join(character for character, _ in characters))
    wanted = [
        offset
        for piece, line in zip(pieces, document.lines, strict=True)
        if not line.furniture
        for offset in piece.offsets
    ]
    if not wanted or sum(offset in found for offset in wanted) < _ENOUGH * len(wanted):
        return None
    places = {offset: characters[index][1] for offset, index in found.items()}
    lines = tuple(part for line in document.lines for part in _printed_lines(line, places))
    return replace(document, lines=lines, pages=pages)


def _comparable(character: str) -> str:
    """Without spaces and case, which layout and capitals change, or the hyphens that it adds."""
    return "".join(each for each in normalise(character).casefold() if not each.isspace() and each != "-")


def _characters(pdf: pdfium.PdfDocument, page: Page) -> Iterator[tuple[str, Place]]:
    with closing(pdf[page.number - 1]) as drawn, closing(drawn.get_textpage()) as text:
        for index in range(text.count_chars()):
            for character in _comparable(chr(pdfium.raw.FPDFText_GetUnicode(text, index))):
                x0, bottom, x1, top = text.get_charbox(index, loose=True)
                yield character, (page.number, Rect(x0, page.height - top, x1, page.height - bottom))


def _piece(document: Document, line: Line) -> _Piece:
    pairs = [(each, offset) for offset in range(*line.span) for each in _comparable(document.text[offset])]
    return _Piece("".join(each for each, _ in pairs), [offset for _, offset in pairs])


def _find(pieces: list[_Piece], printed: str) -> dict[int, int]:
    """For each offset in the document, the index of its character in `printed`.

    The two have columns and text boxes in different orders. Lines that stand only once are placed first.
    The others go to their next free place after the line before them.
    """
    found: dict[int, int] = {}
    taken = bytearray(len(printed))

    def free_places(text: str) -> list[int]:
        starts: list[int] = []
        start = printed.find(text)
        while start >= 0 and len(starts) < _MOST_PLACES:
            starts += [] if any(taken[start : start + len(text)]) else [start]
            start = printed.find(text, start + 1)
        return starts

    def longest_start(text: str) -> int:
        return bisect_left(range(len(text)), True, key=lambda last: not free_places(text[: last + 1]))

    def take(piece: _Piece, start: int) -> None:
        taken[start : start + len(piece.text)] = b"\1" * len(piece.text)
        found.update(zip(piece.offsets, range(start, start + len(piece.text)), strict=True))

    def place(piece: _Piece, after: int) -> int:
        """In as few stretches as can be, since a page break or a field may lie within it."""
        text, offsets = piece
        while text:
            length = longest_start(text)
            if length >= min(_SHORTEST, len(text)):
                starts = free_places(text[:length])
                start = starts[bisect_left(starts, after) % len(starts)]
                take(_Piece(text[:length], offsets[:length]), start)
                after = start + length
            text, offsets = text[max(length, _SHORTEST) :], offsets[max(length, _SHORTEST) :]
        return after

    pieces = [piece for piece in pieces if piece.text]
    for piece in sorted(pieces, key=lambda piece: -len(piece.text)):
        if len(starts := free_places(piece.text)) == 1:
            take(piece, starts[0])
    after = 0
    for piece in pieces:
        after = found[piece.offsets[-1]] + 1 if piece.offsets[-1] in found else place(piece, after)
    return found


def _printed_lines(line: Line, places: dict[int, Place]) -> Iterator[Line]:
    """A paragraph is cut wherever it wraps."""
    offsets = [offset for offset in range(*line.span) if offset in places]
    rows, row = [], 0
    for before, offset in zip([*offsets[:1], *offsets], offsets, strict=False):
        (page, rect), (page_before, rect_before) = places[offset], places[before]
        row += page != page_before or not rect_before.top < (rect.top + rect.bottom) / 2 < rect_before.bottom
        rows.append((row, offset))
    for _, group in groupby(rows, key=lambda pair: pair[0]):
        own = [offset for _, offset in group]
        words = tuple(_words(line, own, places))
        yield replace(line, start=own[0], end=own[-1] + 1, words=words, page=places[own[0]][0])


def _words(line: Line, offsets: list[int], places: dict[int, Place]) -> Iterator[Word]:
    for _, group in groupby(enumerate(offsets), key=lambda pair: pair[1] - pair[0]):
        run = [offset for _, offset in group]
        rects = [places[offset][1] for offset in run]
        edges = [round(rect.x0, 1) for rect in rects[1:]]
        around = Rect(*(round(edge, 1) for edge in Rect.around(rects)))
        yield Word(
            run[0], run[-1] + 1, line.words[0].style, around, tuple(edges) if edges == sorted(edges) else ()
        )
