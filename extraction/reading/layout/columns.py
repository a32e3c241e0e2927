"""Which cells form columns that are read one after the other.

Blank space down a page is not enough: a rail of dates or headings leaves the same gap, and belongs
to the rows beside it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from extraction.reading.layout.cells import Cell

_MIN_GUTTER = 5.0  # points
_MIN_CELLS = 3
_MAX_DEPTH = 4


@dataclass(slots=True)
class Split:
    """Two columns side by side."""

    left: list["Region"]
    right: list["Region"]
    gutter: tuple[float, float]
    has_sections: bool  # not merely a list set in two columns


Region = list[Cell] | Split


def cells_in(regions: list[Region]) -> Iterator[Cell]:
    for region in regions:
        yield from cells_in(region.left + region.right) if isinstance(region, Split) else region


def _width(cells: list[Cell]) -> float:
    return max(cell.rect.x1 for cell in cells) - min(cell.rect.x0 for cell in cells)


def _share(flags: list[bool]) -> float:
    return sum(flags) / len(flags)


def _are_columns(left: list[Cell], right: list[Cell]) -> bool:
    thin, thick = sorted((left, right), key=lambda cells: sum(len(cell.text) for cell in cells))
    level = _share([any(cell.level_with(other) for other in thick) for cell in thin])
    dates = _share([cell.is_date for cell in thin])
    headings = _share([cell.is_heading for cell in thin])
    if dates + headings >= 0.6 or _share([cell.text.endswith(":") for cell in left]) > 0.5:
        return False

    # A list set in columns reads as well row by row, and that keeps it beside a heading in a rail.
    items = _share([cell.bullet and len(cell.text) < 40 for cell in right])
    if items > 0.6 and level > 0.7 and not any(cell.is_heading for cell in right):
        return False

    headed = [[cell for cell in side if cell.is_heading] for side in (left, right)]
    both_headed = all(headed)
    if dates >= 0.25 and level >= 0.8 and not both_headed:
        return False
    # Producers write one column and then the other, but a rail and its rows turn about.
    on_left = set(left)
    in_file_order = sorted(left + right, key=lambda cell: cell.order)
    turns = sum((a in on_left) != (b in on_left) for a, b in pairwise(in_file_order))
    if turns <= 2 or (turns <= 4 and len(thin) >= 4 * turns):
        return both_headed or level < 0.9 or _width(thin) > 0.4 * _width(thick) or len(thin) > 8
    same_baseline = _share([any(abs(cell.baseline - other.baseline) < 1 for other in thick) for cell in thin])
    if both_headed:
        sizes = [{round(cell.size) for cell in side} for side in headed]
        return same_baseline < 0.6 or (bool(sizes[0] & sizes[1]) and dates < 0.25)
    return same_baseline < 0.35 and dates < 0.2 and len(thin) >= 8


def _bands(cells: list[Cell], x: float) -> Iterator[tuple[list[Cell], bool]]:
    """The stretches of the page in which no cell crosses `x`, and whether one ends each."""
    band: list[Cell] = []
    floor = float("-inf")
    for cell in cells:
        ruled_across = cell.rule is not None and cell.rule.x0 < x - 60 and cell.rule.x1 > x + 30
        in_table = cell.box is not None and abs(cell.box.x1 - x) < 40
        if ruled_across or in_table or (cell.rect.x0 < x and cell.rect.x1 > x - _MIN_GUTTER):
            yield [other for other in band if not other.level_with(cell)], True
            band, floor = [], max(floor, cell.baseline)
        elif cell.baseline > floor + 0.3 * cell.size:
            band.append(cell)
    yield band, False


def _trimmed(band: list[Cell], x: float, interrupted: bool) -> list[Cell]:
    """Leave out the short lines of full-width sections above and below the columns."""
    right = [cell for cell in band if cell.rect.x0 >= x]
    flowing = [cell for cell in right if cell.rect.x0 < x + 4 * cell.size and not cell.is_date]
    headings = [cell for cell in band if cell.is_heading and cell.rect.x0 < x]
    if not flowing:
        return band
    opening = next((cell for cell in headings if flowing[0].is_heading and cell.level_with(flowing[0])), None)
    if opening:
        band = [cell for cell in band if cell.rect.bottom > min(opening.rect.top, flowing[0].rect.top)]
    unheaded = not any(cell.is_heading for cell in right)
    # Behind a rail of dates, hardly a line of the right column starts at the gutter.
    last = flowing[-1] if len(flowing) > len(right) / 3 else right[-1]
    closing = next((cell for cell in headings if cell.rect.top > last.rect.bottom), None)
    if closing and (unheaded or (interrupted and sum(cell.rect.top > closing.rect.top for cell in band) < 6)):
        band = [cell for cell in band if cell.rect.bottom <= closing.rect.top + 1]
    return band


def _candidates(cells: list[Cell]) -> list[tuple[list[Cell], list[Cell]]]:
    found = {}
    for x in sorted({int(cell.rect.x0) for cell in cells})[1:]:
        for stretch, interrupted in _bands(cells, x):
            band = _trimmed(stretch, x, interrupted) if len(stretch) >= 2 * _MIN_CELLS else []
            left, right = [c for c in band if c.rect.x0 < x], [c for c in band if c.rect.x0 >= x]
            if min(len(left), len(right)) >= _MIN_CELLS and _side_by_side(left, right):
                found[frozenset(left), frozenset(right)] = left, right
    return sorted(found.values(), key=lambda sides: _merit(*sides), reverse=True)


def _merit(left: list[Cell], right: list[Cell]) -> tuple[int, int]:
    """The longest gutter wins, and of those the one that the right column's lines start at."""
    edge = min(cell.rect.x0 for cell in right)
    flush = [cell for cell in right if cell.rect.x0 < edge + 8]
    return len(left) + len(right) + len(flush) + 3 * sum(cell.is_heading for cell in flush), min(
        len(left), len(right)
    )


def _side_by_side(left: list[Cell], right: list[Cell]) -> bool:
    return max(left[0].rect.top, right[0].rect.top) < min(left[-1].rect.bottom, right[-1].rect.bottom)


def find_regions(cells: list[Cell], depth: int = 0) -> list[Region]:
    """One page's cells, from the top, with columns nested where there are any."""
    cells = sorted(cells, key=lambda cell: (cell.baseline, cell.rect.x0))
    rails: list[tuple[set[Cell], set[Cell]]] = []
    for left, right in _candidates(cells) if depth < _MAX_DEPTH else []:
        # A few rows of a rail can look like columns although the whole of it does not.
        within_rail = any(a.issuperset(left) and b.issuperset(right) for a, b in rails)
        if within_rail and not _both_headed(left, right):
            continue
        if not _are_columns(left, right):
            rails.append((set(left), set(right)))
            continue
        inside = {*left, *right}
        top = min(cell.baseline for cell in inside)
        above = [cell for cell in cells if cell not in inside and cell.baseline <= top]
        below = [cell for cell in cells if cell not in inside and cell.baseline > top]
        gutter = max(cell.rect.x1 for cell in left), min(cell.rect.x0 for cell in right)
        has_sections = any(cell.is_heading for cell in inside)
        split = Split(find_regions(left, depth + 1), find_regions(right, depth + 1), gutter, has_sections)
        rest = find_regions(below, depth + 1)
        if below and not below[0].is_heading and _main_is_left(split):  # it widens where its sidebar ends
            split.left, rest = split.left + rest, []
        return [*find_regions(above, depth + 1), split, *rest]
    return [cells] if cells else []


def _main_is_left(split: Split) -> bool:
    left, right = (list(cells_in(side)) for side in (split.left, split.right))
    return split.has_sections and _width(left) > 1.3 * _width(right)


def _both_headed(left: list[Cell], right: list[Cell]) -> bool:
    return any(cell.is_heading for cell in left) and any(cell.is_heading for cell in right)


def continue_columns(regions: list[Region], following: list[Region]) -> list[Region]:
    """Join the next page on, so that a column that runs over the page break is read to its end."""
    split = regions[-1] if regions else None
    if not isinstance(split, Split) or not following:
        return regions + following
    x = sum(split.gutter) / 2
    cells = list(cells_in(following))
    if all(cell.rect.x1 < split.gutter[1] or cell.rect.x0 > split.gutter[0] for cell in cells):
        left = [cell for cell in cells if cell.rect.x0 < x and cell.rect.x1 < split.gutter[1]]
        split.left += find_regions(left, 1)
        split.right += find_regions([cell for cell in cells if cell not in left], 1)
        return regions
    first = following[0]
    if isinstance(first, Split) and first.gutter[0] < split.gutter[1] and split.gutter[0] < first.gutter[1]:
        split.left += first.left
        split.right += first.right
        return regions + following[1:]
    # A full-width page continues the main column, wherever the sidebar stood.
    if _main_is_left(split):
        split.left += following
        return regions
    return regions + following
