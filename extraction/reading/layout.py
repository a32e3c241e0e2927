"""Placed words to lines in reading order, for PDFs and OCR alike."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from extraction.document import Page, Rect
from extraction.reading.draft import DraftLine, DraftWord
from extraction.reading.layout_cells import Cell, find_cells
from extraction.reading.layout_columns import Region, Split, cells_in, continue_columns, find_regions
from extraction.reading.layout_grid import mark_boxes
from extraction.reading.layout_rows import lines_of
from extraction.vocabulary import is_term, squeeze

_MARGIN = 0.1  # of the page's height, where running headers and footers stand
_PAGE_NUMBER = re.compile(
    r"(?:^|.*[^\d/.])\d{1,2} ?(?:/|of|von|de|di|sur|из) ?\d{1,2}|\W*(?:page |seite |página |pagina |стр\. )?\d{1,2}\W*|第 ?\d+ ?[页頁].{0,8}",
    re.I,
)


@dataclass(slots=True)
class Sheet:
    """One page's visible words, and the bounds of whatever else is drawn on it."""

    page: Page
    words: list[DraftWord]
    rules: list[Rect] = field(default_factory=list)

    @property
    def size(self) -> tuple[float, float]:
        """Width and height with the text upright."""
        page = self.page
        return (page.height, page.width) if page.turn % 180 else (page.width, page.height)


def _furniture(sheets: Sequence[Sheet], pages: list[list[Cell]]) -> list[Cell]:
    """Page numbers, running footers, and running headers other than the first."""
    found: list[Cell] = []
    first_page = [
        cell for cell in (pages[0] if pages else []) if not is_term(cell.text, "words", "document_titles")
    ]
    title = max(first_page, key=lambda cell: cell.size, default=None)
    if title is None:
        return found
    name = squeeze(title.text) or title.text
    repeats = defaultdict(list)
    for sheet, cells in zip(sheets, pages, strict=True):
        height = sheet.size[1]
        first, last = (
            min((c.rect.bottom for c in cells), default=0),
            max((c.rect.top for c in cells), default=0),
        )
        for cell in cells:
            at_top = cell.rect.bottom < _MARGIN * height
            if not at_top and cell.rect.top < (1 - 1.5 * _MARGIN) * height:
                continue
            outermost = cell.rect.top < first or cell.rect.bottom > last
            running = cell.page > 1 or not at_top
            numbered = _PAGE_NUMBER.fullmatch(cell.text) and not cell.is_date
            if outermost and (
                numbered or (running and cell.size < 1.01 * title.size and name in squeeze(cell.text))
            ):
                found.append(cell)
            elif not cell.is_date and not cell.bullet and not (cell.is_heading and not outermost):
                repeats[at_top, re.sub(r"\b\d\d?\b", "", cell.text), round(cell.rect.top / 6)].append(cell)
    for (at_top, _, _), cells in repeats.items():
        if len({cell.page for cell in cells}) > 1:
            found += [cell for cell in cells if not (at_top and cell.page == 1)]
    # What shares a row with a page number is part of the same header or footer.
    marks = [
        cell
        for cell in found
        if _PAGE_NUMBER.fullmatch(cell.text) and (cell.page > 1 or cell.rect.top > title.rect.bottom)
    ]
    found += [
        cell for mark in marks for cell in pages[mark.page - 1] if cell.level_with(mark) and not cell.is_date
    ]
    return sorted(set(found), key=lambda cell: (cell.page, cell.order))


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


def arrange(sheets: Sequence[Sheet]) -> list[DraftLine]:
    """Furniture comes last, so that it never interrupts an entry that continues over a page."""
    pages = [find_cells(sheet.words, sheet.rules, sheet.page.number) for sheet in sheets]
    for sheet, cells in zip(sheets, pages, strict=True):
        mark_boxes(cells, sheet.rules)
    furniture = _furniture(sheets, pages)
    regions: list[Region] = []
    for cells in pages:
        regions = continue_columns(regions, find_regions([cell for cell in cells if cell not in furniture]))
    margin = min((cell.rect.x0 for cell in cells_in(regions)), default=0.0)
    right = min((sheet.size[0] for sheet in sheets), default=0.0) - max(margin, 36) - 12
    lines = list(_lines(regions, 0, margin, right, count(1)))
    return lines + [
        DraftLine(c.words, page=c.page, order=c.page * 100_000 + c.order, furniture=True) for c in furniture
    ]
