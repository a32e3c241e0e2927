"""Ruled tables and forms, whose boxes are read one by one however their lines fall."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from extraction.document import Rect
from extraction.reading.layout.cells import Cell

_THIN = 2.5  # points
_TALLEST_BOX = 420  # points; a taller box frames a column of the page
_MAX_SHAPES = 3000  # more is a drawing


def _edges(shapes: list[Rect]) -> Iterator[Rect]:
    for shape in shapes:
        x0, top, x1, bottom = shape
        if min(x1 - x0, bottom - top) < _THIN:
            yield shape
        else:
            yield from (Rect(x0, top, x0, bottom), Rect(x1, top, x1, bottom))
            yield from (Rect(x0, top, x1, top), Rect(x0, bottom, x1, bottom))


def _box_around(cell: Cell, upright: list[Rect], level: list[Rect]) -> Rect | None:
    x, y = (cell.rect.x0 + cell.rect.x1) / 2, cell.baseline - 0.3 * cell.size
    walls = [edge for edge in upright if edge.top <= y <= edge.bottom]
    left = max((edge for edge in walls if edge.x0 <= cell.rect.x0 + 1), key=lambda e: e.x0, default=None)
    right = min((edge for edge in walls if edge.x0 >= cell.rect.x1 - 1), key=lambda e: e.x0, default=None)
    if left is None or right is None:
        return None
    # An underline is no floor: a floor reaches from wall to wall.
    floors = [
        edge.top for edge in level if edge.x0 <= x <= edge.x1 and edge.x1 - edge.x0 > right.x0 - left.x0 - 4
    ]
    top, bottom = (
        max((f for f in floors if f < y), default=None),
        min((f for f in floors if f > y), default=None),
    )
    if top is None or bottom is None or bottom - top > _TALLEST_BOX:
        return None
    return Rect(*(round(edge) for edge in (left.x0, top, right.x0, bottom)))


def mark_boxes(cells: list[Cell], shapes: list[Rect]) -> None:
    """Set `box` on the cells of each table row that has boxes side by side."""
    edges = list(_edges(shapes)) if len(shapes) <= _MAX_SHAPES else []
    upright = [edge for edge in edges if edge.x1 - edge.x0 < _THIN < edge.bottom - edge.top]
    level = [edge for edge in edges if edge.bottom - edge.top < _THIN < edge.x1 - edge.x0]
    boxes: dict[Rect, list[Cell]] = defaultdict(list)
    for cell in cells if upright and level else []:
        if box := _box_around(cell, upright, level):
            boxes[box].append(cell)
    tops = sorted({box.top for box in boxes})
    unruled = {box.top for box, members in boxes.items() if _holds_several_rows(members, cells)}
    for box, members in boxes.items():
        is_column = len(members) > 3 and any(cell.is_heading for cell in members)
        # Two coloured panels side by side are a page's header, so a table needs more boxes than that.
        in_table = len(boxes) > 3 and any(_adjoin(box, other) for other in boxes)
        if in_table and not is_column and box.top not in unruled:
            for cell in members:
                cell.box = box._replace(top=next(top for top in tops if box.top - top <= _THIN))


def _holds_several_rows(members: list[Cell], cells: list[Cell]) -> bool:
    """Where a rule is missing, a box has lines far apart that each line up with the box beside it."""
    if len(members) < 2:
        return False
    lined_up = [
        c for c in members if any(abs(o.baseline - c.baseline) < 1 and o not in members for o in cells)
    ]
    baselines = sorted(cell.baseline for cell in lined_up)
    return len(lined_up) == len(members) and all(b - a > 2 * members[0].size for a, b in pairwise(baselines))


def _adjoin(box: Rect, other: Rect) -> bool:
    touch = abs(box.x1 - other.x0) <= _THIN or abs(other.x1 - box.x0) <= _THIN
    return touch and min(box.bottom, other.bottom) - max(box.top, other.top) > _THIN
