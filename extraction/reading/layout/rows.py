"""Turns one column's cells into lines, row by row, and keeps each wrapped cell whole."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from extraction.dates import find_periods
from extraction.headings import named_topics
from extraction.reading.draft import DraftLine
from extraction.reading.layout.cells import Cell, rect_of
from extraction.vocabulary import CJK, any_of, is_term, terms

Extent = tuple[float, float]  # how far a column reaches to the left and right, at the least


def _rows(cells: list[Cell]) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    for cell in sorted(cells, key=lambda cell: cell.baseline):
        row = rows[-1] if rows else []
        clear = all(cell.rect.x0 >= other.rect.x1 - 1 or cell.rect.x1 <= other.rect.x0 + 1 for other in row)
        if clear and any(map(cell.level_with, row)):
            row.append(cell)
        else:
            rows.append([cell])
    return [sorted(row, key=lambda cell: cell.rect.x0) for row in rows]


@cache
def _unfinished() -> re.Pattern[str]:
    word = any_of(terms("words", "and") + terms("words", "of") + terms("words", "employed_by"))
    return re.compile(rf"(?:[,&/(@、・•|·–—-]|\s{word})$")


def _reads_on(first: str, second: str) -> bool:
    return bool(_unfinished().search(first)) or second[0].islower() or first.count("(") > first.count(")")


def _one_period(first: str, second: str) -> bool:
    spanning = (p for p in find_periods(f"{first} {second}") if p.first.span.start < len(first) < p.span.end)
    # "2021–" above "2015–2021" is two periods, and so is any pair that would run backwards.
    return any(p.last is None or p.first.value <= p.last.value for p in spanning)


def _first_word_width(cell: Cell) -> float:
    if re.match(f"[{CJK}]", cell.text):
        return 1.7 * cell.size
    end = next((n for n, word in enumerate(cell.words) if n and not word.joined), len(cell.words))
    return rect_of(cell.words[end - 1]).x1 - cell.rect.x0


class _Column:
    def __init__(self, cells: list[Cell], left: float, right: float) -> None:
        self.rows = _rows(cells)
        self.row_of = {cell: row for row in self.rows for cell in row}
        self.left = min(cell.rect.x0 for cell in cells)
        self.right = max(cell.rect.x1 for cell in cells)
        self.below = {
            cell: under for n, row in enumerate(self.rows) for cell in row if (under := self._under(cell, n))
        }
        self.room = self.right - self.left
        # Only text that plainly wraps shows how wide a column is. Otherwise its surroundings must.
        if not any(self._plainly_wraps(cell, under) for cell, under in self.below.items()):
            self.room, self.right = max(self.room, right - left), max(self.right, right)
        self.leading: dict[float, float] = {}
        for cell, under in self.below.items():
            if cell.size == under.size:
                step = under.baseline - cell.baseline
                self.leading[cell.size] = min(self.leading.get(cell.size, step), step)

    def _plainly_wraps(self, cell: Cell, under: Cell) -> bool:
        full = cell.rect.x1 - cell.rect.x0 > 0.6 * self.room
        return (
            full
            and " " in cell.text
            and not under.bullet
            and _reads_on(cell.text, under.text)
            and "@" not in under.text
        )

    def _under(self, cell: Cell, row: int) -> Cell | None:
        for other in (other for later in self.rows[row + 1 : row + 4] for other in later):
            if other.rect.x0 < cell.rect.x1 and other.rect.x1 > cell.rect.x0:
                return other if other.baseline - cell.baseline < 2.1 * cell.size else None
        return None

    def overflow(self, cell: Cell) -> Cell | None:
        """The cell below, if it holds what did not fit in this one."""
        under = self.below.get(cell)
        if under is None or (under.bullet and not cell.is_date):
            return None
        if _one_period(cell.text, under.text) and not self._has_own_label(cell, under):
            return under
        last, first = cell.words[-1].style, under.words[0].style
        if abs(last.size - first.size) > 0.3 or under.bullet or cell.is_date or under.is_date:
            return None
        reads_on = _reads_on(cell.text, under.text)
        if last[1:4] != first[1:4] and not (reads_on and under.text[0].islower()):
            return None
        if named_topics(f"{cell.text} {under.text}"):
            return under
        hangs = cell.bullet and abs(cell.rect.x0 - under.rect.x0) < 1.5 and cell.rect.x0 > self.left + 4
        if (cell.is_heading or under.is_heading) and not (reads_on or hangs):
            return None
        if (
            under.baseline - cell.baseline
            > self.leading.get(cell.size, 0) + (0.3 if reads_on else 0.12) * cell.size
        ):
            return None
        if not reads_on and self._are_table_rows(cell, under):
            return None
        spare = self._spare(cell, under, self.row_of[cell])
        needed = _first_word_width(under) + 0.3 * cell.size
        if not reads_on and (cell.text.endswith((".", "。", ")")) or ": " in under.text[:25]):
            needed *= 0.5
        return under if spare is not None and spare < needed + 2.5 * cell.size * (reads_on or hangs) else None

    def _has_own_label(self, cell: Cell, under: Cell) -> bool:
        """As the "From" and "To" rows of a form have."""
        return all(is_term(self.row_of[one][0].text, "labels", "dates") for one in (cell, under))

    def _are_table_rows(self, cell: Cell, under: Cell) -> bool:
        if cell.rule and cell.rule.bottom < under.baseline and cell.rule.x1 > cell.rect.x1 + 2 * cell.size:
            return True
        row, next_row = self.row_of[cell], self.row_of[under]
        return min(len(next_row), len(row)) > 1 and not any(other.is_date for other in row)

    def _spare(self, cell: Cell, under: Cell, row: list[Cell]) -> float | None:
        """The room left on the cell's line, or None if the two are not aligned as one paragraph."""
        a, b = cell.rect, under.rect
        hanging = (
            any(abs(rect_of(word).x0 - b.x0) < 1.5 for word in cell.words[1:4])
            or 0 < b.x0 - a.x0 < 2.5 * cell.size
        )
        neighbours = [other.rect.x0 - cell.size for other in row if other.rect.x0 > a.x0]
        outdented = 0 < a.x0 - b.x0 < 2 * cell.size and _reads_on(cell.text, under.text)
        if abs(a.x0 - b.x0) < 1.5 or outdented:
            return min(neighbours, default=self.right) - a.x1
        if len(row) == 1 and (abs(a.x1 - b.x1) < 1.5 or abs(a.x0 + a.x1 - b.x0 - b.x1) < 3):
            return self.room - (a.x1 - a.x0)
        return min(neighbours, default=self.right) - a.x1 if hanging else None


def _free_lines(cells: list[Cell], column: int, extent: Extent, above: float | None) -> Iterator[DraftLine]:
    layout = _Column(cells, *extent)
    done: set[Cell] = set()
    for row in layout.rows:
        gap = min(cell.rect.top for cell in row) - above if above is not None else 0.0
        above = max(cell.rect.bottom for cell in row)
        for position, first in enumerate([cell for cell in row if cell not in done]):
            cell: Cell | None = first
            space = gap
            while cell and cell not in done:
                done.add(cell)
                yield DraftLine(
                    cell.words,
                    page=cell.page,
                    column=column,
                    order=cell.page * 100_000 + cell.order,
                    beside=cell is first and position > 0,
                    wrapped=cell is not first,
                    bullet=cell.bullet,
                    ruled=cell.rule is not None and cell.box is None,
                    indent=cell.rect.x0 - layout.left,
                    gap=max(space, 0.0),
                )
                bottom, cell = cell.rect.bottom, layout.overflow(cell)
                space = cell.rect.top - bottom if cell else 0.0


def lines_of(cells: list[Cell], column: int, extent: Extent, above: float | None) -> Iterator[DraftLine]:
    """`above` is where the text before these cells ended."""
    margin = min(cell.rect.x0 for cell in cells)
    in_order = sorted(cells, key=lambda cell: (cell.box.top, cell.box.x0) if cell.box else (cell.rect.top, 0))
    last_box = None
    for box, group in groupby(in_order, key=lambda cell: cell.box):
        members = list(group)
        left = min(cell.rect.x0 for cell in members)
        inside = (left, box.x1 - min(left - box.x0, 8)) if box else extent
        lines = list(_free_lines(members, column, inside, above))
        lines[0].beside = bool(box and last_box and abs(box.top - last_box.top) < 3)
        for line in lines:
            line.indent += left - margin
        yield from lines
        above, last_box = max(cell.rect.bottom for cell in members), box
