"""Cuts a document into the lines and tokens that the network reads."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from extraction.document import Document, Line, Span, Style
from extraction.values import UNSPACED

# What stands in for words that tell who the applicant is, so that no other fact can depend on them.
NAME, EMAIL, ADDRESS = "<name>", "<email>", "<address>"
SPACE = 0.25  # ems

_TOKEN = re.compile(
    r"(?P<email>(?<![\w.+-])[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+)"
    r"|(?P<address>(?:https?://|www\.|(?<![\w.-])[\w.-]{1,60}\.(?:com|org|io|me|dev|co|in)/)"
    r"[^\s|,;()<>]*[^\s|,;()<>.])"
    rf"|\d+|[^\W\d_{UNSPACED}]+|\S"
)
_LONGEST_LINE = 400  # tokens; a longer paragraph is read as several lines


class Token(NamedTuple):
    """A word, a number, a mark, or one Chinese or Japanese character."""

    text: str
    start: int
    end: int
    style: Style
    gap: float  # ems of space before it
    linked: bool = False


class Place(NamedTuple):
    """Fractions of the page."""

    left: float
    right: float
    top: float


class TokenLine(NamedTuple):
    line: Line
    tokens: list[Token]
    place: Place | None = None


def cut(text: str, start: int = 0, end: int | None = None) -> Iterator[tuple[str, int, int]]:
    """Each token's text, as the network sees it, and its offsets."""
    for match in _TOKEN.finditer(text, start, len(text) if end is None else end):
        yield {"email": EMAIL, "address": ADDRESS}.get(match.lastgroup or "", match[0]), *match.span()


def tokenise(document: Document) -> list[TokenLine]:
    linked = {offset for link in document.links for offset in range(*link.span)}
    lines = []
    for line in document.lines:
        tokens, place = list(_tokens(document.text, line, linked)), _place(document, line)
        for first in range(0, len(tokens), _LONGEST_LINE):
            lines.append(TokenLine(line, tokens[first : first + _LONGEST_LINE], place))
    return lines


def hide_name(lines: list[TokenLine], name: Span) -> list[TokenLine]:
    """The lines with one token in place of the name, wherever it stands."""
    words = [t.text.casefold() for line in lines for t in line.tokens if name.start <= t.start < name.end]
    return [line._replace(tokens=list(_without(line.tokens, name, words))) for line in lines]


def _without(tokens: list[Token], name: Span, words: list[str]) -> Iterator[Token]:
    index = 0
    while index < len(tokens):
        token, length = tokens[index], 0
        if name.start <= token.start < name.end:
            length = sum(other.start < name.end for other in tokens[index:])
        elif len(words) > 1 and token.text.casefold() == words[0]:
            following = [other.text.casefold() for other in tokens[index : index + len(words)]]
            length = len(words) if following == words else 0
        yield token._replace(text=NAME, end=tokens[index + length - 1].end) if length else token
        index += length or 1


def _tokens(text: str, line: Line, linked: set[int]) -> Iterator[Token]:
    words, index = line.words, 0
    for shown, start, end in cut(text, line.start, line.end):
        while index + 1 < len(words) and words[index].end <= start:
            index += 1
        word = words[index]
        gap = SPACE if start == line.start or text[start - 1].isspace() else 0.0
        if gap and index and word.rect and (before := words[index - 1].rect):
            gap = max((word.rect.x0 - before.x1) / max(word.style.size, 1.0), SPACE)
        yield Token(shown, start, end, word.style, gap, start in linked)


def _place(document: Document, line: Line) -> Place | None:
    first, last = line.words[0].rect, line.words[-1].rect
    if line.page is None or first is None or last is None:
        return None
    page = document.pages[line.page - 1]
    width, height = (page.height, page.width) if page.turn % 180 else (page.width, page.height)
    return Place(first.x0 / width, last.x1 / width, first.top / height)
