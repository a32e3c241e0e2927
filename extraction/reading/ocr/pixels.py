"""The geometry that OCR needs of a picture.

Not OpenCV's: its two builds overwrite each other when both are installed, and one needs display libraries.
"""

import math
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint8]  # grey, in rows
Point = tuple[float, float]
Blob = list[list[int]]  # runs that touch, from the top


def runs_of(mask: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The row, the start and the end of each stretch of marked pixels, in reading order."""
    changes = np.flatnonzero(np.diff(mask, axis=1, prepend=False, append=False))
    rows, columns = np.divmod(changes, mask.shape[1] + 1)
    return np.column_stack([rows[::2], columns[::2], columns[1::2]])


def blobs(runs: NDArray[np.int64]) -> list[Blob]:
    """Groups runs that touch each other, also at a corner."""
    rows, starts, ends = runs.T
    pitch = ends.max(initial=0) + 2
    # With the rows laid end to end, the runs above a run that touch it are a range.
    firsts = np.searchsorted(rows * pitch + ends, (rows - 1) * pitch + starts)
    lasts = np.searchsorted(rows * pitch + starts, (rows - 1) * pitch + ends, side="right")
    parents = list(range(len(runs)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    for index, (first, last) in enumerate(zip(firsts.tolist(), lasts.tolist(), strict=True)):
        for above in range(first, last):
            parents[root(index)] = root(above)
    found = defaultdict(list)
    for index, run in enumerate(runs.tolist()):
        found[root(index)].append(run)
    return list(found.values())


def _half_hull(points: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Andrew's monotone chain."""
    hull: list[tuple[int, int]] = []
    for x, y in points:
        while len(hull) > 1:
            (x0, y0), (x1, y1) = hull[-2:]
            if (x1 - x0) * (y - y0) > (y1 - y0) * (x - x0):
                break
            hull.pop()
        hull.append((x, y))
    return hull[:-1]


def tightest_box(blob: Blob) -> tuple[float, float, float, float, float]:
    """The centre, the two sides and the first side's slope in degrees, of the least rectangle around it."""
    points = sorted({(x, row) for row, start, end in blob for x in (start, end - 1)})
    hull = np.array(_half_hull(points) + _half_hull(points[::-1]) or points) @ [1, 1j]
    # The least rectangle has a side along an edge of the hull, so each edge is laid level in turn.
    slopes = np.angle(np.roll(hull, -1) - hull)
    turned = hull * np.exp(-1j * slopes)[:, None]
    low = turned.real.min(axis=1) + 1j * turned.imag.min(axis=1)
    sides = turned.real.max(axis=1) + 1j * turned.imag.max(axis=1) - low
    best = (sides.real * sides.imag).argmin()
    centre = complex((low[best] + sides[best] / 2) * np.exp(1j * slopes[best]))
    side = complex(sides[best])
    return centre.real, centre.imag, side.real, side.imag, math.degrees(slopes[best])


def cut_out(
    page: Pixels, pivot: Point, place: Point, angle: float, size: tuple[int, int], method: Image.Resampling
) -> Pixels:
    """The page turned anticlockwise about `pivot`, which lands at `place`. Edge pixels fill the rest."""
    turn = complex(math.cos(math.radians(angle)), math.sin(math.radians(angle)))
    # Pillow counts from a pixel's corner, and these points from its middle.
    origin = complex(*pivot) + (0.5 + 0.5j) - (complex(*place) + (0.5 + 0.5j)) * turn
    corners = np.array([origin + complex(x, y) * turn for x in (0, size[0]) for y in (0, size[1])])
    rows, columns = (np.arange(int(at.min()) - 3, int(at.max()) + 4) for at in (corners.imag, corners.real))
    region = Image.fromarray(page.take(rows, axis=0, mode="clip").take(columns, axis=1, mode="clip"))
    origin -= complex(columns[0], rows[0])
    matrix = (turn.real, -turn.imag, origin.real, turn.imag, turn.real, origin.imag)
    return np.asarray(region.transform(size, Image.Transform.AFFINE, matrix, method))


def closed(page: Pixels, height: int) -> Pixels:
    """With everything dark that is less than `height` rows high painted over. `height` is odd."""
    for pick in (np.maximum, np.minimum):
        page, reach = np.pad(page, ((height // 2,) * 2, (0, 0)), mode="edge"), 1
        while reach < height:
            step = min(reach, height - reach)
            page, reach = pick(page[:-step], page[step:]), reach + step
    return page
