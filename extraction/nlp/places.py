"""Towns and regions. Many towns are also firms or people, so a small one is only a hint."""

import re
from collections.abc import Iterator
from functools import cache

from extraction.document import Span
from extraction.nlp.resume import ORG_TAGS, Resume
from extraction.nlp.terms import Tag
from extraction.vocabulary import fold, is_term, listed

_AREA = re.compile(
    r"(?:Greater |г\. ?)\w[\w -]+|.+ (?:Area|Region|область|край)"
    r"|(?:東京都|北海道|(?:京都|大阪)府|\w{2,3}[県省])(?:\w{1,6}[市区町村])*|\w{2,4}市(?:\w{1,4}区)?"
)
_LONGEST_TOWN = 4  # words


@cache
def _towns() -> frozenset[str]:
    return frozenset(fold("\n".join(listed("towns.txt"))).replace("saint ", "st. ").split("\n"))


def is_place(resume: Resume, span: Span) -> bool:
    """A region or a large city, wherever it stands."""
    return resume.is_only(span, Tag.PLACE) or bool(_AREA.fullmatch(resume.quote(span)))


def is_town(resume: Resume, span: Span) -> bool:
    name = re.sub(r"\b(?:saint|st) ", "st. ", fold(resume.quote(span).rstrip(".")))
    return name in _towns() and not resume.is_only(span, *ORG_TAGS, Tag.TITLE, Tag.DEGREE)


def town_at_end(resume: Resume, span: Span) -> Span | None:
    """The longest town that a span ends in, unless it is part of a name: "University of Leeds"."""
    starts = [match.start() for match in re.compile(r"(?<![^\s–—-])\w").finditer(resume.text, *span)]
    for start in starts[-_LONGEST_TOWN:]:
        town, before = Span(start, span.end), resume.text[span.start : start].split()
        large = [term.span for term in resume.terms(town, Tag.PLACE)] == [town]
        # "Kean University City" ends in a town, and so does "Grupo Primavera".
        ends_a_name = (
            before
            and before[-1][-1].isalpha()
            and (
                resume.terms(town, Tag.SCHOOL)
                or resume.is_only(Span(span.start, start), Tag.ORGANISATION, Tag.SCHOOL)
            )
        )
        if not resume.text[start].islower() and not ends_a_name and (large or is_town(resume, town)):
            linked = before and is_term(before[-1], "words", "of", "at", "employed_by")
            return None if linked and not is_term(before[-1], "words", "located") else town
    return None


def towns_with_regions(resume: Resume, span: Span) -> Iterator[tuple[Span, Span]]:
    """Each known town that has its region after it, and that region: "Tacoma, WA", "Tacoma WA"."""
    for region in (term.span for term in resume.terms(span, Tag.REGION)):
        before = resume.text[span.start : region.start]
        # With no comma, only a code will do, and not in "Tacoma, WA PR Manager" or "Durham VA Hospital".
        coded = (
            re.fullmatch("[A-Z]{2}", resume.quote(region))
            and not re.search(r", \w+ $", before)
            and not resume.terms(Span(region.end, min(region.end + 16, span.end)), *ORG_TAGS)
        )
        if coded or before.rstrip().endswith(","):
            end = span.start + len(before.rstrip(", "))
            if town := town_at_end(resume, Span(span.start, end)):
                yield town, region
