"""Converts a PDF's coordinates to ours: the displayed page, turned so that its text is upright."""

from extraction.document import Rect

Point = tuple[float, float]
Edges = tuple[float, float, float, float]


def rect_between(first: Point, second: Point) -> Rect:
    (x0, x1), (top, bottom) = sorted((first[0], second[0])), sorted((first[1], second[1]))
    return Rect(x0, top, x1, bottom)


class Frame:
    """pdfplumber's own `cropbox` is wrong on rotated pages, so the crop is transformed here.

    `width` and `height` are the page's as displayed.
    """

    def __init__(self, media: Edges, crop: Edges, rotation: int, turn: int) -> None:
        self._media = media
        self._rotation = rotation
        self.turn = turn
        shown = rect_between(self._rotated(*crop[:2]), self._rotated(*crop[2:]))
        self._left, self._top = shown.x0, shown.bottom
        self.width, self.height = shown.x1 - shown.x0, shown.bottom - shown.top

    def _rotated(self, x: float, y: float) -> Point:
        """What pdfminer does to the file's coordinates."""
        x0, y0, x1, y1 = self._media
        match self._rotation:
            case 90:
                return y - y0, x1 - x
            case 180:
                return x1 - x, y1 - y
            case 270:
                return y1 - y, x - x0
        return x - x0, y - y0

    def from_layout(self, x: float, y: float) -> Point:
        """A point of pdfminer's layout, which is rotated already and counts from the bottom left."""
        x, y = x - self._left, self._top - y
        if not self.turn:
            return x, y
        width, height = self.width, self.height
        for _ in range(self.turn // 90):
            x, y, width, height = y, width - x, height, width
        return x, y

    def from_file(self, x: float, y: float) -> Point:
        return self.from_layout(*self._rotated(x, y))
