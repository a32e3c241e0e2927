"""Columns that a job advert suggests. It is matched against lists of names, and neither stored nor sent."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count, QuerySet

from extraction.document import Span
from extraction.skills import Skills
from extraction.vocabulary import is_term
from recruiter.grid.columns import expression_of, identity
from recruiter.indexing.fields import FIELD_OF, Field
from recruiter.indexing.words import is_short, matches_of, short_names, words_of
from recruiter.models import Column, Fact
from recruiter.search.aliases import degree_names, language_names
from recruiter.search.quotes import Excerpt, excerpt
from recruiter.search.traits import trait_warning

LONGEST_ADVERT = 20_000
LONGEST_NAME = 8  # words
MOST_APPLICANTS_NAMES = 5000

_BORROWED = (Field.SKILL, Field.CERTIFICATION, Field.TITLE, Field.LOCATION)
_LICENCE = re.compile(
    r"((?:[\w+#/-]+ ){1,3})(?:licen[cs]e|certificat(?:e|ion)|registration)\b", re.IGNORECASE
)
# The name of a licence begins after the last of these.
_BEFORE_A_NAME = re.compile(
    r".*\b(?:an?|the|and|or|with|of|in|for|your|holds?|have|has|needs?|requires?|valid|current|active|full|clean"
    r"|relevant|professional|recogni[sz]ed|unrestricted|state|any|no)\b ?",
    re.IGNORECASE,
)

Words = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Suggestion:
    column: Column
    source: Excerpt
    warning: str


def suggestions(
    advert: str, skills: Skills, facts: QuerySet[Fact], present: list[Column]
) -> list[Suggestion]:
    """Columns in the advert's order. The applicants' `facts` supply the skill names of the trade."""
    named = list(_named(advert, skills, _applicants_names(facts)))
    licences = [each for each in _licences(advert) if not _has_certification(named, each[0])]
    taken, found = set(map(identity, present)), []
    for span, column in sorted(named + licences, key=lambda each: each[0]):
        if identity(column) not in taken:
            taken.add(identity(column))
            found.append(
                Suggestion(column, excerpt(advert, span, 30, 40), trait_warning(expression_of(column)))
            )
    return found


def _named(advert: str, skills: Skills, borrowed: dict[Words, Column]) -> Iterator[tuple[Span, Column]]:
    """The longest name wins, so that "React Native" doesn't suggest React too."""
    words, matches = words_of(advert), list(matches_of(advert))
    standing_alone = {span for _, span in short_names(advert)}
    at = 0
    while at < len(words):
        length = 1
        for end in range(min(at + LONGEST_NAME, len(words)), at, -1):
            span = Span(matches[at].start(), matches[end - 1].end())
            if end - at == 1 and is_short(words[at]) and span not in standing_alone:
                break
            if column := _column(advert[span.start : span.end], words[at:end], skills, borrowed):
                yield span, column
                length = end - at
                break
        at += length


def _column(printed: str, words: Words, skills: Skills, borrowed: dict[Words, Column]) -> Column | None:
    if skill := skills.canonical(printed):
        ordinary = {each.casefold() for each in skills.spellings(skill) if each in skills.exact}
        if printed.casefold() in ordinary and printed not in skills.exact:
            return None
        known = borrowed.get(words)
        is_certification = known and known.kind == Column.Kind.CERTIFICATION
        return known if is_certification else Column(kind=Column.Kind.SKILL, text=skill)
    if words in degree_names():
        return Column(kind=Column.Kind.DEGREE, text=printed) if printed.lower() != "master" else None
    if printed in language_names().get(words, ()) and (len(printed) > 3 or not printed.isascii()):
        # Names in lower case, as French has them, are too often ordinary words of another language.
        return Column(kind=Column.Kind.LANGUAGE, text=printed) if not _lower_ascii(printed) else None
    return borrowed.get(words)


def _lower_ascii(text: str) -> bool:
    return text.isascii() and text.islower()


def _applicants_names(facts: QuerySet[Fact]) -> dict[Words, Column]:
    kinds = [kind for kind, field in FIELD_OF.items() if field in _BORROWED]
    standing = facts.filter(kind__in=kinds, state__in=[Fact.State.VERIFIED, Fact.State.CONFIRMED])
    commonest = standing.values_list("kind", "value").annotate(uses=Count("pk")).order_by("-uses", "value")
    names: dict[Words, Column] = {}
    for kind, value, _ in commonest[:MOST_APPLICANTS_NAMES]:
        name = value.partition("(")[0].strip()
        if re.fullmatch(r"[^*]{3,80}", name) and not is_term(name, "headings", "skills", "jobs", "education"):
            names.setdefault(words_of(name), Column(kind=FIELD_OF[kind].value, text=name))
    return names


def _licences(advert: str) -> Iterator[tuple[Span, Column]]:
    for match in _LICENCE.finditer(advert):
        name = _BEFORE_A_NAME.sub("", match[1]).strip(" -")
        if words_of(name):
            span = Span(advert.rindex(name, 0, match.end(1)), match.end())
            yield span, Column(kind=Column.Kind.CERTIFICATION, text=name)


def _has_certification(named: list[tuple[Span, Column]], span: Span) -> bool:
    return any(column.kind == Column.Kind.CERTIFICATION and span.overlaps(at) for at, column in named)
