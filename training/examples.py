"""A resume with its labels on its tokens, which is what the network learns from."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from extraction.claims import Kind, Topic
from extraction.document import Document, Line, Span
from extraction.trained.tags import Opening
from extraction.trained.tokens import Place, Token, tokenise


@dataclass(frozen=True, slots=True, eq=False)
class Mark:
    """One fact. All its tokens hold the same mark."""

    kind: Kind
    entry: int | None = None
    opening: Opening = Opening.SAME_ENTRY
    optional: bool = False  # careful readers would differ, so nothing is learnt from it


class Marked(NamedTuple):
    token: Token
    mark: Mark | None


class Section(NamedTuple):
    topics: tuple[Topic, ...]  # none where the labels don't say
    headed: bool = False


class MarkedLine(NamedTuple):
    line: Line
    tokens: list[Marked]
    place: Place | None
    topics: tuple[Topic, ...]
    heading: bool


class Example(NamedTuple):
    language: str
    lines: list[MarkedLine]
    unlabelled: frozenset[Kind] = frozenset()  # kinds that the labels say nothing of


def marked_lines(
    document: Document, marks: Iterable[tuple[Span, Mark]], sections: Mapping[int, Section]
) -> Iterator[MarkedLine]:
    """`sections` are keyed by the offset of their first line."""
    mark_at = {offset: mark for span, mark in marks for offset in range(*span)}
    section = Section(())
    for line, tokens, place in tokenise(document):
        section = sections.get(line.start, section)
        marked = [Marked(token, mark_at.get(token.start)) for token in tokens]
        yield MarkedLine(line, marked, place, section.topics, section.headed and line.start in sections)
