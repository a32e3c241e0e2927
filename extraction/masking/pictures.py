"""A page picture for masked review.

Nothing is painted out of the page. The words that may be seen are copied onto a blank one, so a photo, a
signature, a QR code or print that no reader noticed is gone without having to be found.
"""

from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import groupby
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageStat

from extraction.document import Document, Line, Page, Rect, Span
from extraction.span_index import SpanIndex

Colour = tuple[int, ...]
Pixels = tuple[int, int, int, int]

_BAR = (128, 134, 145)
_PADDING = 1.2  # points around a word, since its ink may overhang
_MARGIN = 5.0  # points of a panel's colour around its lines
_ALIKE = 12  # of 255, by which two backgrounds may differ and be one


class _Sheet(NamedTuple):
    page: Page
    picture: Image.Image

    def pixels(self, rect: Rect, padding: float = _PADDING) -> Pixels:
        x0, top, x1, bottom = rect
        box = self.page.box(Rect(x0 - padding, top - padding, x1 + padding, bottom + padding))
        width, height = self.picture.size
        left, upper = int(box.x0 * width), int(box.top * height)
        return left, upper, max(round(box.x1 * width), left + 1), max(round(box.bottom * height), upper + 1)

    def background(self, rect: Rect) -> Colour:
        return tuple(ImageStat.Stat(self.picture.crop(self.pixels(rect))).median)


def cover_page(picture: bytes, document: Document, covered: Sequence[Span], number: int) -> bytes:
    """WebP to WebP. `document` has the places of the words on this picture."""
    sheet = _Sheet(document.pages[number - 1], Image.open(BytesIO(picture), formats=["WEBP"]).convert("RGB"))
    index = SpanIndex((span, span) for span in covered)
    lines = [line for line in document.lines if line.page == number]
    kept = [(line, rects) for line in lines if (rects := list(_kept(line, index)))]

    blank = Image.new("RGB", sheet.picture.size, tuple(ImageStat.Stat(sheet.picture).median))
    draw = ImageDraw.Draw(blank)
    for colour, panel in _panels(sheet, [(line.column, Rect.around(rects)) for line, rects in kept]):
        draw.rectangle(sheet.pixels(panel, _MARGIN), colour)
    for line, rects in kept:
        if line.bullet and (first := line.words[0].rect):
            draw.ellipse(sheet.pixels(_bullet(first), 0), _BAR)
        for area in map(sheet.pixels, rects):
            blank.paste(sheet.picture.crop(area), area)
    # Last, since a kept word's box may reach into its covered neighbour.
    for line in lines:
        for span in index.overlapping(line.span):
            if rects := [rect for word in line.words if (rect := word.rect_of(span))]:
                draw.rectangle(sheet.pixels(Rect.around(rects), _PADDING / 2), _BAR)
    output = BytesIO()
    blank.save(output, "WEBP", quality=80, method=0)
    return output.getvalue()


def _kept(line: Line, covered: SpanIndex[Span]) -> Iterator[Rect]:
    """Word by word, each up to the next, since the box around a slanting line takes in other lines."""
    hidden = {offset for span in covered.overlapping(line.span) for offset in range(*span)}
    for is_hidden, run in groupby(range(*line.span), key=hidden.__contains__):
        if is_hidden:
            continue
        offsets = list(run)
        span = Span(offsets[0], offsets[-1] + 1)
        rects = [rect for word in line.words if (rect := word.rect_of(span))]
        for rect, following in zip(rects, [*rects[1:], None], strict=False):
            is_next = following and 0 < following.x0 - rect.x1 < rect.bottom - rect.top
            yield rect._replace(x1=following.x0) if following and is_next else rect


def _panels(sheet: _Sheet, lines: Sequence[tuple[int, Rect]]) -> list[tuple[Colour, Rect]]:
    """A column's run of lines on one colour, so that white print in a dark sidebar keeps its ground."""
    panels: list[tuple[Colour, Rect]] = []
    last_column = None
    for column, rect in lines:
        colour = sheet.background(rect)
        if column == last_column and all(
            abs(one - other) <= _ALIKE for one, other in zip(colour, panels[-1][0], strict=True)
        ):
            colour, earlier = panels.pop()
            rect = Rect.around([earlier, rect])
        panels.append((colour, rect))
        last_column = column
    return panels


def _bullet(first_word: Rect) -> Rect:
    """A list's markers are not in the text, so they are drawn anew."""
    x, y = first_word.x0 - 7, (first_word.top + first_word.bottom) / 2
    return Rect(x - 1.4, y - 1.4, x + 1.4, y + 1.4)
