"""What each format's reader produces, and its assembly into a `Document`.

Text is normalised here, once, before any offset exists.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from extraction.document import Document, Line, Link, Notice, Page, Rect, Span, Style, Word
from extraction.refusal import Refusal

MAX_CHARACTERS = 300_000
MAX_PAGES = 60
_STAMP_COLUMN = -1
_STAMP = "This text was added around the scanned pages, as by an agency. It may not be about the applicant."
# Control, format, surrogate and private-use characters: invisible, icons, or refused by Postgres.
_DROPPED = {"Cc", "Cf", "Cs", "Co"}
# NFKC would turn these into letters and digits that join the neighbouring word.
_KEPT = frozenset("™℠ºª²³¹…№")
# Fonts share one glyph between these radicals and common characters, and PDFs name the wrong one.
# NFKC repairs only the Kangxi block.
_RADICALS = str.maketrans(
    "⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻨⻩⻫⻬⻭⻮⻯⻰⻲⻳",
    "民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟麦黄斉齐歯齿竜龙亀龟",
)


@dataclass(slots=True)
class DraftWord:
    text: str
    style: Style = field(default_factory=Style)
    rect: Rect | None = None
    edges: tuple[float, ...] = ()
    joined: bool = False  # no space separates it from the word before
    link: str | None = None
    order: int = 0
    spaced: bool = True  # the file has a space before it, so a wide gap may be mere justification


@dataclass(slots=True)
class DraftLine:
    """The fields mean what they do in `Line`."""

    words: list[DraftWord]
    page: int | None = None
    column: int = 0
    order: int = 0
    beside: bool = False
    wrapped: bool = False
    bullet: bool = False
    ruled: bool = False
    furniture: bool = False
    indent: float = 0.0
    gap: float = 0.0


def normalise(text: str) -> str:
    """Expand ligatures and full-width forms, and drop what has no place in stored text."""
    if text.isascii() and text.isprintable():
        return text
    text = text.replace("-\xad‐", "-").translate(_RADICALS)  # Word for Mac writes a hyphen three times
    spaced = (" " if character.isspace() else character for character in text)
    visible = (character for character in spaced if unicodedata.category(character) not in _DROPPED)
    return "".join(
        "".join(run) if kept else unicodedata.normalize("NFKC", "".join(run))
        for kept, run in groupby(visible, key=_KEPT.__contains__)
    )


def assemble(
    format: str, drafts: Iterable[DraftLine], *, pages: Sequence[Page] = (), notices: Sequence[Notice] = ()
) -> Document:
    """Give every word its offsets. Words and lines that normalise to nothing are left out."""
    parts: list[str] = []
    lines: list[Line] = []
    links: list[Link] = []
    offset = 0
    for draft in drafts:
        words: list[Word] = []
        for word, text, joined in _clean_words(draft):
            separator = _separator(draft, joined, starts_line=not words) if offset else ""
            start = offset + len(separator)
            offset = start + len(text)
            parts += separator, text
            edges = word.edges if len(word.edges) == len(text) - 1 else ()
            words.append(Word(start, offset, word.style, word.rect, edges))
            if word.link:
                _extend_links(links, Span(start, offset), word.link)
        check_characters(offset)
        if words:
            lines.append(_line(draft, words))
    if stamp := [line for line in lines if line.column == _STAMP_COLUMN]:
        notices = [*notices, Notice("stamp", _STAMP, Span(stamp[0].start, stamp[-1].end))]
    return Document(format, "".join(parts), tuple(lines), tuple(pages), tuple(links), tuple(notices))


def as_stamp(lines: Iterable[DraftLine]) -> list[DraftLine]:
    """Lines that were added to a scan. They are furniture, and a notice will point at them."""
    return [line if line.furniture else replace(line, furniture=True, column=_STAMP_COLUMN) for line in lines]


def check_characters(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise Refusal("too-long", f"The file has more than {MAX_CHARACTERS:,} characters of text.")


def _clean_words(draft: DraftLine) -> Iterator[tuple[DraftWord, str, bool]]:
    after_gap = False
    for word in draft.words:
        text = "".join(normalise(word.text).split())
        if text:
            yield word, text, word.joined and not after_gap
        after_gap = not text and (after_gap or not word.joined)


def _separator(draft: DraftLine, joined: bool, *, starts_line: bool) -> str:
    if starts_line:
        return "\t" if draft.beside else "\n"
    return "" if joined else " "


def _extend_links(links: list[Link], span: Span, target: str) -> None:
    target = normalise(target).strip()
    if links and links[-1].target == target and span.start - links[-1].span.end <= 1:
        span = Span(links.pop().span.start, span.end)
    links.append(Link(span, target))


def _line(draft: DraftLine, words: list[Word]) -> Line:
    return Line(
        start=words[0].start,
        end=words[-1].end,
        words=tuple(words),
        page=draft.page,
        column=draft.column,
        order=draft.order,
        beside=draft.beside,
        wrapped=draft.wrapped,
        bullet=draft.bullet,
        ruled=draft.ruled,
        furniture=draft.furniture,
        indent=round(draft.indent, 1),
        gap=round(draft.gap, 1),
    )
