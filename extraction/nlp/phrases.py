"""Cuts a line of an entry's head into phrases, each of which may be a field."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from extraction.document import Span
from extraction.nlp.clues import Phrase, mark_places, phrase_at
from extraction.nlp.patterns import EMAIL
from extraction.nlp.prose import has_cjk
from extraction.nlp.resume import Block, Resume, look_of, words_pattern
from extraction.nlp.terms import Tag
from extraction.vocabulary import CJK, is_term

_SEPARATOR = re.compile(
    rf"""
    \s?[|•·▪◦]\s? | [,;、]\s? | :\s | \s(?:[-–—~@/]|//|--)\s
    | (?<=\w)(?:—(?=\w)|[-–—]\s(?=[A-ZА-Я]))  # dashes that lost a space, as in OCR
    | (?<=[^\W\d]{{7}})\.\s | (?<=[^\W\d]{{5}})\.$  # full stops after words too long to be abbreviations
    | (?<=[{CJK}]): | 】 | (?<=[{CJK})])[ ・/](?=[{CJK}])
    """,
    re.VERBOSE,
)
_TOWN_AFTER_HYPHEN = re.compile(r"(?<=[a-z])-(?=[A-Z][\w .]+, [A-Z]{2}\b)")  # Indeed prints "Acme-Austin, TX"
_BRACKETS = re.compile(r"\(([^()]+)\)?")
_ORGS = Tag.LEGAL_FORM, Tag.ORGANISATION, Tag.SCHOOL


@cache
def _noise() -> re.Pattern[str]:
    duration = rf"(?:\d+\+?\s?{words_pattern('dates', 'durations')}\.?(?![^\W{CJK}\d])\s?)+"
    return re.compile(rf"{duration}|(?:19|20)xx|{EMAIL.pattern}|https?://\S+|www\.\S+|\ufffd+(?!\w)", re.I)


@cache
def _at() -> re.Pattern[str]:
    return re.compile(
        rf"(?:^|(?<=\s)){words_pattern('words', 'employed_by', 'at', 'before_firm')}\s(?=\W?\w)"
    )


@cache
def _dangling() -> re.Pattern[str]:
    return re.compile(rf"(?:\s{words_pattern('words', 'of', 'and', 'at', 'employed_by')}|[&-])$")


def _around(span: Span, cuts: list[Span]) -> Iterator[Span]:
    start = span.start
    for cut in sorted(cuts):
        yield Span(start, max(cut.start, start))
        start = max(start, cut.end)
    yield Span(start, max(span.end, start))


def _at_style_changes(resume: Resume, span: Span) -> Iterator[Span]:
    for before, after in pairwise(resume.words(span)):
        linked = any(is_term(resume.text[w.start : w.end], "words", "of", "and") for w in (before, after))
        if before.end < after.start and not linked and look_of(before.style)[1:] != look_of(after.style)[1:]:
            yield Span(before.end, after.start)


def _introduces_org(resume: Resume, word: str, left: Span, right: Span, role: Tag) -> bool:
    if is_term(word, "words", "before_firm"):
        return bool(resume.terms(right, Tag.LEGAL_FORM) or resume.terms(left, Tag.LEAD_IN))
    if is_term(word, "words", "employed_by") and not resume.terms(left, Tag.SCHOOL):
        return True
    # "Jefe de cocina en Casa Lucio": a title in small letters, and then a name.
    titled = role is Tag.TITLE and bool(resume.terms(left, role))
    by_case = titled and resume.quote(left).split()[-1].islower() and resume.quote(right).istitle()
    return by_case or (bool(resume.terms(right, *_ORGS)) and not resume.text[right.start].islower())


def _at_prepositions(resume: Resume, span: Span, role: Tag) -> Iterator[Span]:
    """ "Nurse at St Mary's", but not "University of Texas at Austin"."""
    for match in _at().finditer(resume.text, *span):
        left, right = Span(span.start, match.start()), Span(match.end(), span.end)
        inside_a_name = resume.terms(left, *_ORGS) and not resume.terms(left, role)
        if not inside_a_name and _introduces_org(resume, match[0], left, right, role):
            yield Span(*match.span())
            return


def _at_brackets(resume: Resume, span: Span, role: Tag) -> Iterator[Span]:
    """Brackets stay, as in "Analyst (Risk)", unless they hold a place, a remark or the other field."""
    for match in _BRACKETS.finditer(resume.text, *span):
        inside = Span(*match.span(1))
        pieces = resume.split(inside, _SEPARATOR) or [inside]
        before = Span(span.start, match.start())
        arrangement = resume.is_only(pieces[0], Tag.ARRANGEMENT) and not resume.terms(before, role)
        remark = arrangement or resume.terms(pieces[0], Tag.GRADE)
        other_field = (
            resume.terms(inside, *_ORGS) and resume.terms(before, role) and not resume.terms(before, *_ORGS)
        )
        after_firm = role is Tag.TITLE and (
            not resume.terms(before, role) or _at().search(resume.text, *before)
        )
        town = after_firm and match[1].istitle() and " " not in match[1] and match.end() == span.end
        if (
            remark
            or town
            or (other_field and not match[1].islower())
            or resume.is_only(pieces[-1], Tag.PLACE)
        ):
            yield Span(match.start(), inside.start)
            yield Span(inside.end, match.end())


def _at_false_wrap(resume: Resume, span: Span, role: Tag) -> Iterator[Span]:
    """A full line can end just where its field does, and then only looks wrapped."""
    for line in resume.document.lines_of(span)[1:]:
        left, right = Span(span.start, line.start - 1), Span(line.start, span.end)
        if resume.text[line.start].islower() or _dangling().search(resume.quote(left)):
            continue
        (left_role, left_org), (right_role, right_org) = (
            (bool(resume.terms(side, role)), bool(resume.terms(side, *_ORGS))) for side in (left, right)
        )
        if resume.is_only(right, *_ORGS):
            continue
        opens_with_school = any(term.span.start == line.start for term in resume.terms(right, Tag.SCHOOL))
        role_first = right_org and not right_role and (left_role or opens_with_school) and not left_org
        if role_first or (left_org and not left_role and right_role and not right_org):
            yield Span(left.end, right.start)
            return


def _between_school_and_degree(resume: Resume, span: Span) -> Iterator[Span]:
    """ "北山大学工学部" and "Leeds University BSc" run one on from the other."""
    schools, degrees = ([term.span for term in resume.terms(span, tag)] for tag in (Tag.SCHOOL, Tag.DEGREE))
    ends = [school.end for school in schools if not any(other.start == school.end for other in schools)]
    if not ends or not degrees or degrees[-1].start < ends[0]:
        return
    degree = degrees[0]
    if has_cjk(resume.quote(schools[0])):
        yield Span(ends[0], ends[0])
    # Not "High School Diploma", where the one qualifies the other.
    elif degree.start > ends[0] + 1 or (degree.start > ends[0] and not resume.quote(degree).istitle()):
        yield Span(degree.start, degree.start)


def _cuts(resume: Resume, span: Span, *, studies: bool) -> list[Span]:
    """Where one field runs into the next with no separator."""
    role = Tag.DEGREE if studies else Tag.TITLE
    cuts = [
        *_at_style_changes(resume, span),
        *_at_prepositions(resume, span, role),
        *_at_brackets(resume, span, role),
    ]
    cuts += _at_false_wrap(resume, span, role)
    cuts += [term.span for term in resume.terms(span, Tag.LEAD_IN) if term.span.start == span.start]
    if hyphen := _TOWN_AFTER_HYPHEN.search(resume.text, span.start, span.end + len(", TX")):
        cuts.append(Span(*hyphen.span()))
    if studies:
        cuts += _between_school_and_degree(resume, span)
        cuts += [Span(term.span.start, term.span.start) for term in resume.terms(span, Tag.GRADE)]
    return cuts


def phrases_in(resume: Resume, block: Block, spans: list[Span], *, studies: bool) -> list[Phrase]:
    phrases = []
    for piece in (piece for span in spans for piece in resume.split(span, _SEPARATOR)):
        for span in map(resume.trimmed, _around(piece, _cuts(resume, piece, studies=studies))):
            if dangling := _dangling().search(resume.text, *span):
                span = Span(span.start, dangling.start())
            if any(map(str.isalpha, resume.quote(span))):
                phrases.append(phrase_at(resume, block, span, studies=studies))
    mark_places(resume, phrases)
    return phrases


def phrases_of(resume: Resume, block: Block, *, studies: bool) -> list[Phrase]:
    """The block's phrases, around its dates, durations and addresses."""
    noise = [Span(*match.span()) for match in _noise().finditer(resume.text, *block.span)]
    spans = list(_around(block.span, [period.span for period in block.periods] + noise))
    return phrases_in(resume, block, spans, studies=studies)
