"""The characters and shapes of one pdfplumber page."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from statistics import median
from typing import Any

from pdfminer.layout import LTChar, LTCurve, LTFigure, LTImage

from extraction.document import Rect, Style
from extraction.reading.pdf_frame import Frame, rect_between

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


def flatten(items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        if isinstance(item, LTFigure):
            yield from flatten(item)
        else:
            yield item


def _angle(char: LTChar) -> float:
    return -math.degrees(math.atan2(char.matrix[1], char.matrix[0])) % 360


def text_turn(items: list[Any]) -> int:
    """The angle, clockwise, at which most of the page's text is displayed."""
    turns = Counter(round(_angle(item) / 90) % 4 * 90 for item in items if isinstance(item, LTChar))
    return turns.most_common(1)[0][0] if turns else 0


def _rect(item: Any, frame: Frame) -> Rect:
    return rect_between(frame.from_layout(item.x0, item.y0), frame.from_layout(item.x1, item.y1))


def shapes(items: list[Any], frame: Frame) -> list[Rect]:
    return [_rect(item, frame) for item in items if isinstance(item, LTCurve)]


def images(items: list[Any], frame: Frame) -> list[Rect]:
    return [_rect(item, frame) for item in items if isinstance(item, LTImage)]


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


@lru_cache(maxsize=256)
def _is_icon_font(fontname: str) -> bool:
    return bool(_ICONS.search(fontname))


def _text(char: LTChar, fontname: str) -> str:
    text = char.get_text()
    if _is_icon_font(fontname) and not text.isspace():
        return ICON
    return UNMAPPED if text.startswith("(cid:") or not text.strip("\0") else text


def glyphs(items: list[Any], frame: Frame) -> list[Glyph]:
    """In the file's own order."""
    found = []
    for char in items:
        if not isinstance(char, LTChar):
            continue
        fontname = char.fontname if isinstance(char.fontname, str) else repr(char.fontname)
        angle = _angle(char)
        height = char.width if 45 < angle % 180 < 135 else char.height
        style = _style(fontname, round(height, 1), _color(char))
        width = abs(char.adv) * math.hypot(*char.matrix[:2])
        glyph = Glyph(_text(char, fontname), *frame.from_layout(*char.matrix[4:]), width, style)
        if 8 < (angle - frame.turn) % 360 < 352:
            glyph.rect = _rect(char, frame)
        found.append(glyph)
    _correct_sizes(found)
    return found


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
