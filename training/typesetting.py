"""Sets a written resume on an imagined page, in another look each time."""

from collections.abc import Iterator
from random import Random
from unicodedata import east_asian_width

from extraction.claims import Topic
from extraction.document import Line, Style
from extraction.trained.tokens import SPACE, Place, Token
from training.examples import Example, Marked, MarkedLine
from training.written import Row, Word, Written

_PAGE_WIDTH, _PAGE_HEIGHT = 600, 800
_SIDE_TOPICS = {Topic.CONTACT, Topic.SKILLS, Topic.LANGUAGES, Topic.CERTIFICATIONS, Topic.AWARDS, Topic.OTHER}


def typeset(resume: Written, random: Random) -> Example:
    page = _Page(random)
    return Example(resume.language, [line for row in resume.rows for line in page.set(row)])


class _Page:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._paged = random.random() < 0.7  # a PDF, and not a Word file
        self._sidebar = random.random() < 0.25
        self._margin = random.uniform(0.05, 0.12)
        self._centred = random.random() < 0.3
        self._ruled, self._bullets = random.random() < 0.5, random.random() < 0.85
        self._leading, self._gap = random.uniform(0, 4), random.uniform(4, 16)
        self._top, self._number = 0.05, 1
        size, colour = random.choice([9, 10, 10.5, 11, 12]), random.choice(["#000000", "#225588"])
        self._body = Style(size)
        self._bold = Style(size + random.choice([0, 0, 1, 2]), random.random() < 0.9)
        self._italic = random.choice([Style(size, italic=True), Style(size - 1, color="#777777")])
        self._heading = Style(size + random.choice([0, 1, 2, 4, 6]), random.random() < 0.8, color=colour)
        self._name = Style(size + random.choice([1, 4, 8, 14, 20]), random.random() < 0.7, color=colour)

    def set(self, row: Row) -> Iterator[MarkedLine]:
        left, right, column = self._margin, 1 - self._margin, 0
        if self._sidebar:
            left, right, column = (left, 0.33, 1) if row.topic in _SIDE_TOPICS else (0.38, right, 2)
        bullet = row.prefix == "-"
        gap = self._leading + self._gap * (row.after_gap + (row.prefix == "##") / 2)
        at = left + 0.03 * bullet
        for number, cell in enumerate(row.cells):
            tokens = [
                Marked(self._token(word, row, number, index), word.mark) for index, word in enumerate(cell)
            ]
            room = max(right - at, 0.2) if len(row.cells) < 3 else 1
            for wraps, line in enumerate(_wrapped(tokens, room) if self._paged else [tokens]):
                width, beside = sum(map(_width, line)), number > 0 and not wraps
                if self._centred and row.topic is Topic.CONTACT and len(row.cells) == 1:
                    at = max((left + right - width) / 2, left)
                elif beside and len(row.cells) == 2 and at > 0.3:
                    at = max(right - width, at)
                self._advance(0 if beside else gap + line[0].token.style.size)
                flags = Line(
                    *(0, 0, ()),
                    page=self._number if self._paged else None,
                    column=column,
                    beside=beside,
                    wrapped=wraps > 0 and self._random.random() < 0.8,
                    bullet=bullet and self._bullets and not number and not wraps,
                    ruled=self._ruled and row.prefix == "##" and not number,
                    indent=(at - left) * _PAGE_WIDTH if self._paged else 18.0 * bullet,
                    gap=0 if beside else gap,
                )
                place = Place(at, at + width, self._top) if self._paged else None
                yield MarkedLine(flags, line, place, (row.topic,), row.prefix == "##" and not number)
                gap = self._leading
            at = max(at + width + 0.03, left + 0.2 * (number + 1))

    def _advance(self, points: float) -> None:
        self._top += points / _PAGE_HEIGHT
        if self._top > 0.94:
            self._top, self._number = 0.05, self._number + 1

    def _token(self, word: Word, row: Row, cell: int, index: int) -> Token:
        style = self._bold if word.bold else self._italic if word.italic else self._body
        if not cell:
            style = {"#": self._name, "##": self._heading}.get(row.prefix, style)
        return Token(word.text, 0, 0, style, SPACE * (word.spaced or not index))


def _width(marked: Marked) -> float:
    token = marked.token
    ems = sum(1 if east_asian_width(character) == "W" else 0.48 for character in token.text)
    return (ems + token.gap) * token.style.size / _PAGE_WIDTH


def _wrapped(tokens: list[Marked], room: float) -> Iterator[list[Marked]]:
    line: list[Marked] = []
    used = 0.0
    for marked in tokens:
        width, token = _width(marked), marked.token
        if line and used + width > room and (token.gap or east_asian_width(token.text[0]) == "W"):
            yield line
            line, used, marked = [], 0.0, Marked(token._replace(gap=SPACE), marked.mark)
        line.append(marked)
        used += width
    yield line
