"""Describes a resume's pages, independently of the file format that they are written in."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Tone = Literal["ink", "accent", "muted"]


class Inline(NamedTuple):
    """A stretch of a paragraph in one style."""

    text: str
    bold: bool = False
    italic: bool = False
    tone: Tone = "ink"
    link: str = ""


@dataclass(frozen=True, slots=True)
class Text:
    """A paragraph."""

    runs: list[Inline]
    size: float = 1.0  # as a multiple of the theme's
    space: float = 0.0  # above, in multiples of the theme's size
    align: Literal["left", "center", "right"] = "left"
    right: list[Inline] = field(default_factory=list)  # on its first line, at the right margin
    bullet: str = ""
    level: int = 0  # of a heading
    tracking: float = 0.0  # between letters, as a fraction of their size
    decoration: Literal["", "rule", "band"] = ""

    @property
    def plain(self) -> str:
        return "".join(run.text for run in self.runs)


@dataclass(frozen=True, slots=True)
class Chips:
    items: list[str]
    space: float = 0.4


@dataclass(frozen=True, slots=True)
class Table:
    rows: "list[list[list[Block]]]"
    widths: tuple[float, ...]  # fractions of the column
    space: float = 0.0
    grid: bool = False


Block = Text | Chips | Table


@dataclass(frozen=True, slots=True)
class Part:
    """Starts on a new page: a cover letter, or the resume itself."""

    main: list[Block]
    side: list[Block] = field(default_factory=list)
    top: list[Block] = field(default_factory=list)  # across both columns


@dataclass(frozen=True, slots=True)
class Theme:
    font: Literal["sans", "serif", "humanist"] = "sans"
    size: float = 10.0
    leading: float = 1.3
    accent: str = "#1f3a5f"
    margin: float = 48.0
    page: tuple[float, float] = (595.0, 842.0)
    side_left: bool = True
    side_width: float = 0.3
    gutter: float = 28.0
    side_fill: Literal["", "light", "dark"] = ""
    dark_top: bool = False
    side_first: bool = True  # in the file's own order

    def colour(self, tone: Tone, *, dark: bool = False) -> str:
        if dark:
            return "#dde3ea" if tone == "muted" else "#ffffff"
        return {"ink": "#1c1f24", "accent": self.accent, "muted": "#5c636e"}[tone]

    def tint(self, strength: float = 0.1) -> str:
        """The accent mixed with white."""
        return "#" + bytes(round(255 - (255 - c) * strength) for c in bytes.fromhex(self.accent[1:])).hex()

    @property
    def side_colour(self) -> str:
        return {"": "", "light": self.tint(), "dark": self.accent}[self.side_fill]


@dataclass(frozen=True, slots=True)
class Plan:
    language: str
    theme: Theme
    parts: list[Part]
    header: str = ""  # runs on every page after the first
    footer: str = ""  # runs on every page, with {page} and {pages}

    def strings(self) -> Iterator[str]:
        yield from (self.header, self.footer)
        for part in self.parts:
            yield from _strings([*part.top, *part.main, *part.side])


def text(
    words: str, *, size: float = 1.0, space: float = 0.0, bold: bool = False, tone: Tone = "ink"
) -> Text:
    """A paragraph in one style."""
    return Text([Inline(words, bold=bold, tone=tone)], size=size, space=space)


def _strings(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Text():
                yield block.plain
                yield "".join(run.text for run in block.right)
            case Chips():
                yield from block.items
            case Table():
                yield from _strings(inner for row in block.rows for cell in row for inner in cell)
