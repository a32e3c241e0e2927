"""The characters and shapes of one pdfplumber page."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from statistics import median
from typing import Any

from pdfminer.layout import LTChar

from extraction.document import Rect, Style
from extraction.reading.pdf.frame import Edges, Frame, rect_between

UNMAPPED = "\ufffd"
ICON = "\ue000"
_BOLD = re.compile(r"bold|black|heavy|demi|semi|medi|[-_ ]bd|cmbx|sfbx|sfsx|W[5-9]\b", re.I)
_ITALIC = re.compile(r"ital|obli|slant|[-_ ](?:bold)?it$|cmti|cmsl|sfti|sfsi", re.I)
_ICONS = re.compile(r"awesome|icon|dings|dingbat|marvosym|phosphor|material.?symbols|lucide|emoji", re.I)
# Tints and palette indexes say nothing about the colour without the colour space's own function.
_PLAIN_COLOURS = {"DeviceGray", "DeviceRGB", "DeviceCMYK", "CalGray", "CalRGB", "ICCBased"}


@dataclass(slots=True)
class Glyph:
    text: str
    x: float  # where it starts, on the baseline
    y: float
    width: float
    style: Style
    rect: Rect | None = None  # given only for a glyph that is askew to the page's text
    painted: bool = True


@lru_cache(maxsize=256)
def _angle(a: float, b: float) -> float:
    """Of a matrix that begins with these two."""
    return -math.degrees(math.atan2(b, a)) % 360


def text_turn(characters: list[LTChar]) -> int:
    """The angle, clockwise, at which most of the page's text is displayed."""
    turns: Counter[int] = Counter()
    for slope, count in Counter(char.matrix[:2] for char in characters).items():
        turns[round(_angle(*slope) / 90) % 4 * 90] += count
    return turns.most_common(1)[0][0] if turns else 0


def rect_of(edges: Edges, frame: Frame) -> Rect:
    return rect_between(frame.from_layout(*edges[:2]), frame.from_layout(*edges[2:]))


def _color(char: LTChar) -> str:
    """ "#rrggbb", or nothing where it cannot be known."""
    value: Any = char.graphicstate.ncolor or 0
    parts = value if isinstance(value, tuple | list) else (value,)
    if char.ncs.name not in _PLAIN_COLOURS or not all(isinstance(part, int | float) for part in parts):
        return ""
    return _hex(tuple(parts))


@lru_cache(maxsize=256)
def _hex(parts: tuple[float, ...]) -> str:
    rgb = [(1 - ink) * (1 - parts[3]) for ink in parts[:3]] if len(parts) == 4 else (parts * 3)[:3]
    return "#" + "".join(f"{round(min(max(part, 0), 1) * 255):02x}" for part in rgb)


@lru_cache(maxsize=1024)
def _style(fontname: str, size: float, color: str) -> Style:
    font = fontname.rpartition("+")[2]
    return Style(size, bool(_BOLD.search(font)), bool(_ITALIC.search(font)), color, font)


def _text(text: str, *, icons: bool) -> str:
    if icons and not text.isspace():
        return ICON
    return UNMAPPED if text.startswith("(cid:") or not text.strip("\0") else text


def glyphs_of(characters: list[LTChar], frame: Frame) -> list[Glyph]:
    """In the file's own order."""
    found = []
    # pdfminer gives each string that is shown a state of its own, and a string has one font and one slope.
    for _, group in groupby(characters, key=attrgetter("graphicstate")):
        string = list(group)
        first = string[0]
        fontname = first.fontname if isinstance(first.fontname, str) else repr(first.fontname)
        color, icons = _color(first), _is_icon_font(fontname)
        angle, stretch = _angle(*first.matrix[:2]), math.hypot(*first.matrix[:2])
        sideways, askew = 45 < angle % 180 < 135, 8 < (angle - frame.turn) % 360 < 352
        for char in string:
            style = _style(fontname, round(char.width if sideways else char.height, 1), color)
            x, y = frame.from_layout(char.matrix[4], char.matrix[5])
            rect = rect_of(char.bbox, frame) if askew else None
            found.append(
                Glyph(_text(char.get_text(), icons=icons), x, y, abs(char.adv) * stretch, style, rect)
            )
    _correct_sizes(found)
    return found


@lru_cache(maxsize=256)
def _is_icon_font(fontname: str) -> bool:
    return bool(_ICONS.search(fontname))


def _correct_sizes(found: list[Glyph]) -> None:
    """A Type 3 font may draw at any scale, whatever size it is set in. Its widths give it away."""
    by_font = defaultdict(list)
    for glyph in found:
        by_font[glyph.style.font, glyph.style.size].append(glyph)
    for (_, size), members in by_font.items():
        width = median(glyph.width for glyph in members)
        if width > 1.6 * size or (len(members) > 20 and 0 < width < 0.15 * size):
            for glyph in members:
                glyph.style = glyph.style._replace(size=round(2 * width, 1))
