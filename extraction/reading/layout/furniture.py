"""Finds page furniture: page numbers, running footers, and running headers other than the first."""

import re
from collections import defaultdict
from collections.abc import Iterator

from extraction.reading.layout.cells import Cell
from extraction.vocabulary import is_term, squeeze, terms

_TOP, _BOTTOM = 0.1, 0.85  # of the page's height
_PAGE_NUMBER = re.compile(
    r"(?:^|.*[^\d/.])\d{1,2} ?(?:/|of|von|de|di|sur|из) ?\d{1,2}"
    r"|\W*(?:page |seite |p[aá]gina |стр\. )?\d{1,2}\W*|第 ?\d+ ?[页頁].{0,8}",
    re.I,
)


def _outermost(cells: list[Cell], height: float) -> list[Cell]:
    """The first and last rows of a page, if they lie in its margins."""
    first = min((cell.rect.bottom for cell in cells), default=0)
    last = max((cell.rect.top for cell in cells), default=0)
    at_top = [cell for cell in cells if cell.rect.top < first and cell.rect.bottom < _TOP * height]
    return at_top + [cell for cell in cells if cell.rect.bottom > last and cell.rect.top > _BOTTOM * height]


def _captions(first_page: list[Cell]) -> list[str]:
    """What a running header says: the applicant's name, or a word such as "Curriculum vitae"."""
    named = [cell for cell in first_page if not is_term(cell.text, "words", "document_titles")]
    largest = sorted(named, key=lambda cell: cell.size)[-1:]
    captions = [*(cell.text for cell in largest if not cell.is_heading), *terms("words", "document_titles")]
    return [caption for caption in map(squeeze, captions) if len(caption) > 4 or not caption.isascii()]


def _marked(pages: list[list[Cell]], heights: list[float]) -> Iterator[Cell]:
    captions = _captions(pages[0])
    largest = max((cell.size for cell in pages[0]), default=0)
    for cells, height in zip(pages, heights, strict=True):
        edge = [cell for cell in _outermost(cells, height) if not cell.is_date]
        for cell in edge:
            running = cell.page > 1 or cell.rect.top > height / 2
            if _PAGE_NUMBER.fullmatch(cell.text):
                yield from (other for other in edge if other is cell or (running and cell.level_with(other)))
            elif running and cell.size < min(largest, 12) and any(c in squeeze(cell.text) for c in captions):
                yield cell


def _repeated(pages: list[list[Cell]], heights: list[float]) -> Iterator[Cell]:
    repeats = defaultdict(list)
    for cells, height in zip(pages, heights, strict=True):
        edge = _outermost(cells, height)
        for cell in cells:
            at_top = cell.rect.bottom < _TOP * height
            content = cell.is_date or cell.bullet or (cell.is_heading and cell not in edge)
            if (at_top or cell.rect.top > _BOTTOM * height) and not content:
                repeats[at_top, re.sub(r"\b\d\d?\b", "", cell.text), round(cell.rect.top / 6)].append(cell)
    for (at_top, _, _), cells in repeats.items():
        if len({cell.page for cell in cells}) > 1:
            yield from (cell for cell in cells if not (at_top and cell.page == 1))


def find_furniture(pages: list[list[Cell]], heights: list[float]) -> list[Cell]:
    found = {*_marked(pages, heights), *_repeated(pages, heights)} if pages else set()
    return sorted(found, key=lambda cell: (cell.page, cell.order))
