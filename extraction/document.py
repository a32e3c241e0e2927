"""The one text and the one coordinate system that every later stage shares."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Span(NamedTuple):
    """A half-open range of code points in `Document.text`."""

    start: int
    end: int

    def covers(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


class Rect(NamedTuple):
    """Points from the top left of a page that is turned so that its text stands upright."""

    x0: float
    top: float
    x1: float
    bottom: float

    @classmethod
    def around(cls, rects: Iterable["Rect"]) -> "Rect":
        x0, top, x1, bottom = zip(*rects, strict=True)
        return cls(min(x0), min(top), max(x1), max(bottom))


@dataclass(frozen=True, slots=True)
class Box:
    """Fractions of the page as it is displayed, from its top left. Pages count from 1."""

    page: int
    x0: float
    top: float
    x1: float
    bottom: float


@dataclass(frozen=True, slots=True)
class Page:
    """`width` and `height` are points, as displayed."""

    number: int
    width: float
    height: float
    turn: int = 0  # degrees clockwise at which the text is displayed: 0, 90, 180 or 270
    ocr: bool = False

    def box(self, rect: Rect) -> Box:
        width, height = (self.height, self.width) if self.turn % 180 else (self.width, self.height)
        x0, top, x1, bottom = rect.x0 / width, rect.top / height, rect.x1 / width, rect.bottom / height
        for _ in range(self.turn // 90):
            x0, top, x1, bottom = 1 - bottom, x0, 1 - top, x1
        return Box(self.number, *(round(min(max(edge, 0.0), 1.0), 4) for edge in (x0, top, x1, bottom)))


class Style(NamedTuple):
    size: float = 11.0  # points
    bold: bool = False
    italic: bool = False
    color: str = "#000000"
    font: str = ""


class Word(NamedTuple):
    """A run of characters in one style with no space in it."""

    start: int
    end: int
    style: Style
    rect: Rect | None = None
    # Where each character after the first begins. Chinese has no spaces and "Python/Django" is two
    # skills, so highlights must be able to cover part of a word. Empty means evenly spaced.
    edges: tuple[float, ...] = ()

    def rect_of(self, span: Span) -> Rect | None:
        first, last = max(span.start, self.start) - self.start, min(span.end, self.end) - self.start
        if self.rect is None or first >= last:
            return None
        x0, top, x1, bottom = self.rect
        length = self.end - self.start
        inner = self.edges or [x0 + (x1 - x0) * index / length for index in range(1, length)]
        edges = [x0, *inner, x1]
        return Rect(edges[first], top, edges[last], bottom)


@dataclass(frozen=True, slots=True)
class Line:
    """Words that a reader takes in together: a printed line, a table cell, a date at the right margin.

    In a format with no pages, a paragraph is one line.
    """

    start: int
    end: int
    words: tuple[Word, ...]
    page: int | None = None
    column: int = 0  # lines of one column, text box or page header share a number
    order: int = 0  # position in the file's own order, which reading order may differ from
    beside: bool = False  # in the same row as the line before; a tab, not a newline, separates them
    wrapped: bool = False  # looks like the overflow of the line before
    bullet: bool = False  # a list item; the marker is not part of the text
    ruled: bool = False  # underlined by a rule, set on a band, or marked as a heading by the file
    furniture: bool = False  # a page number, or a repeat of a running header or footer
    indent: float = 0.0  # points from the column's left edge
    gap: float = 0.0  # points of blank space above

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


@dataclass(frozen=True, slots=True)
class Link:
    """An address that the file attaches to visible text."""

    span: Span
    target: str


@dataclass(frozen=True, slots=True)
class Notice:
    """Something that a recruiter should know about the file, said neutrally."""

    code: str
    message: str
    span: Span | None = None  # the text that it points at
    detail: str = ""  # text that is not in the document, such as what was hidden


@dataclass(frozen=True, slots=True)
class Document:
    """What a person sees of a file, in reading order. Formats with no pages have no `pages`."""

    format: str
    text: str
    lines: tuple[Line, ...]
    pages: tuple[Page, ...] = ()
    links: tuple[Link, ...] = ()
    notices: tuple[Notice, ...] = ()

    def quote(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def line_index(self, offset: int) -> int:
        return max(bisect_right(self.lines, offset, key=lambda line: line.start) - 1, 0)

    def lines_of(self, span: Span) -> tuple[Line, ...]:
        return self.lines[self.line_index(span.start) : self.line_index(span.end - 1) + 1]

    def boxes(self, span: Span) -> tuple[Box, ...]:
        """One box for each line that the span touches."""
        boxes = []
        for line in self.lines_of(span):
            rects = [rect for word in line.words if (rect := word.rect_of(span))]
            if rects and line.page is not None:
                boxes.append(self.pages[line.page - 1].box(Rect.around(rects)))
        return tuple(boxes)
