"""What the formats with no fixed pages have in common: paragraphs, tables and text boxes."""

from dataclasses import dataclass, field
from enum import Enum, auto

from extraction.document import Style

WHITE = "#ffffff"
ICON = "\uf0b7"  # stands for any character of a symbol font
_TINY = 3.0  # points
_LEAST_CONTRAST = 1.2  # as WCAG measures it; light grey (#d9d9d9) on white has 1.4
_SYMBOL_FONTS = ("wingdings", "webdings", "zapfdingbats", "fontawesome", "font awesome", "material icons")


class Visibility(Enum):
    VISIBLE = auto()
    HIDDEN = auto()
    DOUBTFUL = auto()  # hidden, unless a floating shape or picture happens to lie behind it


@dataclass(frozen=True, slots=True)
class StyledText:
    """Text in one style. It may hold tabs and line breaks."""

    text: str
    style: Style = field(default_factory=Style)
    link: str | None = None
    visibility: Visibility = Visibility.VISIBLE


@dataclass(slots=True)
class Paragraph:
    runs: list[StyledText] = field(default_factory=list)
    bullet: bool = False
    ruled: bool = False  # with no text, the paragraph is itself a rule under the one before
    wrapped: bool = False
    furniture: bool = False
    flush_right: bool = False
    indent: float = 0.0
    before: float = 0.0  # points of space
    after: float = 0.0


@dataclass(slots=True)
class Table:
    rows: "list[list[list[Block]]]"  # a cell that spans columns is followed by empty ones


@dataclass(slots=True)
class TextBox:
    """A text box, or a page's header or footer."""

    blocks: "list[Block]"
    furniture: bool = False


Block = Paragraph | Table | TextBox


def visibility_of(style: Style, background: str | None, *, backdrops: bool = False) -> Visibility:
    """`background` is None where it is a picture. `backdrops` says that the file has floating ones."""
    if style.size < _TINY:
        return Visibility.HIDDEN
    if background is None or contrast(style.color, background) >= _LEAST_CONTRAST:
        return Visibility.VISIBLE
    return Visibility.DOUBTFUL if backdrops else Visibility.HIDDEN


def contrast(first: str, second: str) -> float:
    darker, lighter = sorted((_luminance(first), _luminance(second)))
    return (lighter + 0.05) / (darker + 0.05)


def is_dark(colour: str | None) -> bool:
    """Whether white text would show on it."""
    return colour is None or contrast(colour, WHITE) >= 1.5


def automatic_colour(background: str | None) -> str:
    """Word processors turn text with no colour of its own white on a dark background."""
    return WHITE if background and _luminance(background) < 0.18 else "#000000"


def as_drawn(text: str, font: str, *, capitals: bool) -> str:
    if font.lower().startswith(_SYMBOL_FONTS) and text.strip():
        return ICON
    return text.upper() if capitals else text


def _luminance(colour: str) -> float:
    red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(colour[1:]))
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
