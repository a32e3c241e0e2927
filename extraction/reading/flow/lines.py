"""Split a paragraph into lines and words, reading the layout that people type with tabs and markers."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from extraction.reading.draft import DraftLine, DraftWord
from extraction.reading.flow.blocks import Paragraph, StyledText, Visibility

# Dashes and the like are markers only before a space: "-5%" and "*nix" are words.
MARKER = re.compile(
    r"\s*(?:[•◦▪▫‣⁃●○■□◆◇❖➢➤►▶▸✓✔☑・･·\ue000-\uf8ff]\s*|(?:[-–—*+>→]|\d{1,2}\)|\d\.(?=\s+\D\D))(?:\s+|$)|o\t)"
)
# A tab, a wide space, a row of leader dots, or an icon between words.
CELL_BREAK = re.compile(r"[._]{5,}|\t|\s{3,}|\u3000\s|[\u2003\ue000-\uf8ff]")
RULE = re.compile(r"\s*(?:[-=_~*#+|─━═—–]\s?){3,}\s*")
_LETTER_SPACED = re.compile(r"\s*[^\W\d](?:\s[^\W\d]){2,}(?:\s+[\w&:])+\s*")
_BREAKS = "\n\v\f\u2028\u2029\x85"
_SPACE = 0.3  # of the type size
_TAB = 36.0


class TypedLine(NamedTuple):
    """What lies between two line breaks."""

    cells: list[DraftLine]
    is_rule: bool = False
    is_marker: bool = False  # a bullet with no text, as in a table cell of its own


def typed_lines(paragraph: Paragraph) -> Iterator[TypedLine]:
    characters = [
        # Hidden text still keeps the words on either side of it apart.
        (character, run)
        for run in paragraph.runs
        for character in (
            run.text if run.visibility != Visibility.HIDDEN else " " * (run.text != "".join(run.text.split()))
        )
    ]
    start, previous = 0, ""
    for end in [*(i for i, (character, _) in enumerate(characters) if character in _BREAKS), len(characters)]:
        text = "".join(character for character, _ in characters[start:end])
        typed = _line(text, [run for _, run in characters[start:end]], paragraph)
        if typed.cells:
            first = typed.cells[0]
            overflows = len(previous) >= 60 and not first.bullet and first.words[0].text[0].islower()
            first.wrapped = paragraph.wrapped or overflows
            first.bullet |= paragraph.bullet and not previous
            previous = text
        yield typed
        start = end + 1


def _line(text: str, runs: list[StyledText], paragraph: Paragraph) -> TypedLine:
    if RULE.fullmatch(text) or not text.strip():
        return TypedLine([], is_rule=bool(text.strip()) or (paragraph.ruled and not paragraph.runs))
    margin = text[: len(text) - len(text.lstrip())]
    indent = paragraph.indent + sum(_TAB if c == "\t" else runs[0].style.size * _SPACE for c in margin)
    if len(text) < 200 and _LETTER_SPACED.fullmatch(text):
        words = [
            DraftWord("".join(word.split()), runs[len(margin)].style)
            for word in re.split(r"\s\s+", text.strip())
        ]
        return TypedLine([DraftLine(words, ruled=paragraph.ruled, indent=indent)])

    cells: list[DraftLine] = []
    start, bullet = 0, False
    for gap in [*CELL_BREAK.finditer(text), None]:
        end = gap.start() if gap else len(text)
        # A dash after a tab is the middle of a date range more often than it is a marker.
        marker = MARKER.match(text, start)
        if marker and not (cells and marker[0].strip() in "-–—"):
            start, bullet = marker.end(), True
        if words := _words(text, runs, start, end):
            cell = DraftLine(
                words, beside=bool(cells), bullet=bullet, furniture=paragraph.furniture, indent=indent
            )
            cell.ruled = paragraph.ruled and not cells
            cells.append(cell)
            bullet = False
        start = max(start, gap.end()) if gap else end
    return TypedLine(cells, is_marker=bullet and not cells)


def _words(text: str, runs: list[StyledText], start: int, end: int) -> list[DraftWord]:
    words = []
    for match in re.compile(r"\S+").finditer(text, start, max(start, end)):
        pieces = groupby(range(*match.span()), key=lambda index: (runs[index].style, runs[index].link))
        for number, ((style, link), indexes) in enumerate(pieces):
            words.append(DraftWord("".join(text[i] for i in indexes), style, joined=number > 0, link=link))
    return words
