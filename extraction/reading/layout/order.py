"""Turns words with positions into lines in reading order, for PDFs and OCR alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise

from extraction.document import Page, Rect
from extraction.reading.draft import DraftLine, DraftWord
from extraction.reading.layout.cells import Cell, find_cells, rect_of
from extraction.reading.layout.columns import Region, Split, cells_in, continue_columns, find_regions
from extraction.reading.layout.furniture import find_furniture
from extraction.reading.layout.grid import mark_boxes
from extraction.reading.layout.rows import lines_of


@dataclass(slots=True)
class PageWords:
    """One page's visible words, and the bounds of whatever else is drawn on it."""

    page: Page
    words: list[DraftWord]
    rules: list[Rect] = field(default_factory=list)

    @property
    def size(self) -> tuple[float, float]:
        """Width and height with the text upright."""
        page = self.page
        return (page.height, page.width) if page.turn % 180 else (page.width, page.height)


def _lines(
    regions: list[Region], column: int, left: float, right: float, columns: Iterator[int]
) -> Iterator[DraftLine]:
    last: Cell | None = None
    for region in regions:
        if isinstance(region, Split):
            # Text seldom runs right up to a gutter, so the left column ends a little short of it.
            sides = (region.left, left, region.gutter[1] - 40), (region.right, region.gutter[1], right)
            for side, start, end in sides:
                yield from _lines(side, next(columns) if region.has_sections else column, start, end, columns)
        else:
            above = last.rect.bottom if last and last.page == region[0].page else None
            yield from lines_of(region, column, (left, right), above)
        last = max(cells_in([region]), key=lambda cell: (cell.page, cell.rect.bottom))


def arrange(sheets: Sequence[PageWords]) -> list[DraftLine]:
    """Page numbers and running headers come last, so that they never interrupt an entry."""
    for before, word in (pair for sheet in sheets if sheet.page.ocr for pair in pairwise(sheet.words)):
        # OCR finds a space in any gap, even that between two chips.
        word.spaced = rect_of(word).x0 - rect_of(before).x1 < word.style.size
    pages = [find_cells(sheet.words, sheet.rules, sheet.page.number) for sheet in sheets]
    for sheet, cells in zip(sheets, pages, strict=True):
        mark_boxes(cells, sheet.rules)
    furniture = find_furniture(pages, [sheet.size[1] for sheet in sheets])
    regions: list[Region] = []
    for cells in pages:
        regions = continue_columns(regions, find_regions([cell for cell in cells if cell not in furniture]))
    margin = min((cell.rect.x0 for cell in cells_in(regions)), default=0.0)
    right = min((sheet.size[0] for sheet in sheets), default=0.0) - max(margin, 36) - 12
    lines = list(_lines(regions, 0, margin, right, count(1)))
    return lines + [
        DraftLine(c.words, page=c.page, order=c.page * 100_000 + c.order, furniture=True) for c in furniture
    ]
