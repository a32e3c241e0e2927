"""Where highlights go: rectangles on page pictures, or marked runs of text where there are no pages."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from extraction.document import Box, Document, Line, Notice, Page, Span
from recruiter.display.sheet import Shown

PADDING = 1.2  # points around the words
CROP_MARGIN = 60  # points of the page shown above and below a fact
HEADING_SIZE, TITLE_SIZE = 1.12, 1.5  # times the size of the body text


@dataclass(frozen=True)
class Mark:
    """Something to highlight. `target` ties it to its button in the list of facts."""

    target: str
    classes: str
    title: str
    span: Span
    boxes: tuple[Box, ...]


@dataclass(frozen=True)
class Rectangle:
    mark: Mark
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class PageView:
    """The band of a page from `top` down by `height`, in points."""

    page: Page
    rectangles: list[Rectangle]
    top: float
    height: float


@dataclass(frozen=True)
class Piece:
    text: str
    marks: list[Mark]  # the narrowest first
    bold: bool = False
    italic: bool = False


@dataclass(frozen=True)
class Row:
    bullet: bool
    spaced: bool
    cells: list[tuple[str, list[Piece]]]  # each with its size: "title", "heading" or nothing


def fact_marks(shown: Shown) -> list[Mark]:
    """A mark for the fact itself, followed by one for each value that competes with it."""
    evidence, target = shown.fact.evidence, f"fact-{shown.fact.pk}"
    return [
        Mark(target, shown.classes, f"{shown.label}: {shown.text}", evidence.span, evidence.boxes),
        *(
            Mark(target, "alternative", f"Another reading: {other.value}", other.span, other.boxes)
            for other in evidence.alternatives
        ),
    ]


def notice_marks(notices: Sequence[Notice], document: Document) -> Iterator[Mark]:
    for number, notice in enumerate(notices, start=1):
        if notice.span:
            yield Mark(
                f"notice-{number}", "pointed", notice.message, notice.span, document.boxes(notice.span)
            )


def passage_marks(passages: Sequence[tuple[str, str, Span]], document: Document) -> Iterator[Mark]:
    """Each passage comes with its mark's target and title."""
    return (Mark(target, "passage", title, span, document.boxes(span)) for target, title, span in passages)


def page_views(pages: Sequence[Page], marks: Sequence[Mark]) -> list[PageView]:
    return [PageView(page, _rectangles(page, marks), 0, page.height) for page in pages]


def crops(pages: Sequence[Page], marks: Sequence[Mark]) -> list[PageView]:
    """A band of the page around each group of nearby marks."""
    views = []
    for page in pages:
        rectangles = _rectangles(page, marks)
        bands: list[tuple[float, float]] = []
        for each in sorted(rectangles, key=lambda rectangle: rectangle.y):
            top, bottom = max(each.y - CROP_MARGIN, 0), min(each.y + each.height + CROP_MARGIN, page.height)
            if bands and top <= bands[-1][1]:
                top, earlier_bottom = bands.pop()
                bottom = max(bottom, earlier_bottom)
            bands.append((top, bottom))
        views += [PageView(page, rectangles, round(top, 1), round(bottom - top, 1)) for top, bottom in bands]
    return views


def plain_pieces(text: str, marks: Sequence[Mark]) -> list[Piece]:
    whole = Span(0, len(text))
    return [Piece(text[part.start : part.end], over) for part, over in _parts(whole, marks, set())]


def text_rows(document: Document, marks: Sequence[Mark]) -> list[Row]:
    """Built from the text and its styles alone, so none of the original's markup reaches the browser."""
    sizes = Counter(word.style.size for line in document.lines for word in line.words)
    body_size = sizes.most_common(1)[0][0] if sizes else 1.0
    rows: list[Row] = []
    for line in document.lines:
        scale = max((word.style.size for word in line.words), default=body_size) / (body_size or 1.0)
        size = "title" if scale >= TITLE_SIZE else "heading" if scale >= HEADING_SIZE or line.ruled else ""
        if not (line.beside and rows):
            rows.append(Row(bullet=line.bullet, spaced=line.gap > body_size / 2, cells=[]))
        rows[-1].cells.append((size, _styled_pieces(document, line, marks)))
    return rows


def _styled_pieces(document: Document, line: Line, marks: Sequence[Mark]) -> list[Piece]:
    changes = {word.start for before, word in pairwise(line.words) if word.style != before.style}
    pieces = []
    for part, over in _parts(line.span, marks, changes):
        style = next((word.style for word in reversed(line.words) if word.start <= part.start), None)
        pieces.append(
            Piece(document.quote(part), over, bool(style and style.bold), bool(style and style.italic))
        )
    return pieces


def _parts(whole: Span, marks: Sequence[Mark], cuts: set[int]) -> Iterator[tuple[Span, list[Mark]]]:
    inside = sorted((mark for mark in marks if mark.span.overlaps(whole)), key=_length)
    edges = {
        *whole,
        *cuts,
        *(edge for mark in inside for edge in mark.span if whole.start < edge < whole.end),
    }
    for part in map(Span._make, pairwise(sorted(edges))):
        yield part, [mark for mark in inside if mark.span.covers(part)]


def _rectangles(page: Page, marks: Sequence[Mark]) -> list[Rectangle]:
    # The longest is drawn first, so that a short one inside it can still be clicked.
    return [
        Rectangle(
            mark,
            x=round(box.x0 * page.width - PADDING, 1),
            y=round(box.top * page.height - PADDING, 1),
            width=round((box.x1 - box.x0) * page.width + 2 * PADDING, 1),
            height=round((box.bottom - box.top) * page.height + 2 * PADDING, 1),
        )
        for mark in sorted(marks, key=_length, reverse=True)
        for box in mark.boxes
        if box.page == page.number
    ]


def _length(mark: Mark) -> int:
    return mark.span.end - mark.span.start
