"""Columns to offer: one for each requirement of the advert, or those of another opening."""

from collections.abc import Iterable
from dataclasses import dataclass

from extraction.questions.advert import read_advert
from extraction.questions.passages import flowed
from recruiter.answering import credentials
from recruiter.answering.columns import warning_of
from recruiter.grid import columns
from recruiter.models import Column, Opening
from recruiter.models.columns import LONGEST_LABEL
from recruiter.processing import vocabulary
from recruiter.search.syntax import QueryError

LONGEST_ADVERT = 20_000


@dataclass(frozen=True, slots=True)
class Suggestion:
    column: Column
    source: str = ""  # the advert's own words
    optional: bool = False

    @property
    def warning(self) -> str:
        return warning_of(self.column)


def from_advert(opening: Opening) -> tuple[list[Suggestion], list[str]]:
    """In the advert's order, with the requirements that gave no column. No model reads the advert."""
    text = opening.advert
    advert = read_advert(text, vocabulary.current(), credentials.current())
    found, unused = [], list(advert.unused)
    for wanted in advert.requirements:
        try:
            column = columns.typed(wanted.kind, wanted.text, wanted.label[:LONGEST_LABEL])
        except QueryError:
            unused.append(wanted.span)
        else:
            found.append(Suggestion(column, flowed(text[slice(*wanted.span)]), wanted.optional))
    return _new(opening, found), [flowed(text[slice(*span)]) for span in sorted(unused)]


def from_opening(opening: Opening, other: Opening) -> list[Suggestion]:
    return _new(opening, (Suggestion(columns.copy_of(each)) for each in other.columns.all()))


def _new(opening: Opening, suggestions: Iterable[Suggestion]) -> list[Suggestion]:
    firsts: dict[tuple[str, str], Suggestion] = {}
    for each in suggestions:
        firsts.setdefault(columns.identity(each.column), each)
    taken = set(map(columns.identity, opening.columns.all()))
    return [each for key, each in firsts.items() if key not in taken]
