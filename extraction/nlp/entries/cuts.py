"""Where one field runs into the next with no separator. `role` is the tag of a title or of a degree."""

import re
from collections.abc import Iterator
from itertools import pairwise

from extraction.document import Span
from extraction.nlp.places import is_place, is_town, towns_with_regions
from extraction.nlp.prose import has_cjk
from extraction.nlp.resume import ORG_TAGS, Resume, look_of, pattern_of
from extraction.nlp.terms import Tag
from extraction.vocabulary import is_term

_BRACKETS = re.compile(r"\(([^()]+)(?:\)(?![^\W\d])|$)")
_NEXT_WORD = re.compile(r"\.? +(\w+)")


def _at(offset: int) -> Span:
    """A cut that takes nothing out."""
    return Span(offset, offset)


def goes_on(resume: Resume, offset: int) -> bool:
    """Whether the text at an offset carries on the name before it: "of Leeds", "& Sons", "II"."""
    word = _NEXT_WORD.match(resume.text, offset)
    if not word or word[1][0].islower() or word[1] in ("I", "II", "III", "IV"):
        return True
    return word[1] != "The" and is_term(word[1], "words", "of", "and")


def around_places(resume: Resume, span: Span, role: Tag) -> Iterator[Span]:
    """ "Elm Ltd Tacoma, WA Porter" is four phrases, but in "UC Davis, CA" the town is part of a name."""
    for town, region in towns_with_regions(resume, span):
        initials = re.search(r"(?:^|[,|] ?)[A-Z]{2,3} $", resume.text[span.start : town.start])
        if not (initials and role is Tag.DEGREE) and not resume.terms(town, role):
            yield from (_at(town.start), _at(town.end))
        school = resume.terms(Span(region.end, region.end + 12), Tag.SCHOOL)
        if not school and not goes_on(resume, region.end):
            yield _at(region.end)


def _at_style_changes(resume: Resume, span: Span, role: Tag) -> Iterator[Span]:
    for before, after in pairwise(resume.words(span)):
        restyled = before.end < after.start and look_of(before.style)[1:] != look_of(after.style)[1:]
        words = (resume.text[word.start : word.end] for word in (before, after))
        if restyled and not any(is_term(word, "words", "of", "and") for word in words):
            yield Span(before.end, after.start)


def _at_remarks(resume: Resume, span: Span, role: Tag) -> Iterator[Span]:
    """ "Worked as a" before a title, and a grade after a degree, but not in "BA with Honors in History"."""
    yield from (term.span for term in resume.terms(span, Tag.LEAD_IN) if term.span.start == span.start)
    if role is Tag.TITLE:
        matches = pattern_of(r"\b{}\s", "as_role").finditer(resume.text, *span)
        yield from (Span(*m.span()) for m in matches if resume.terms(Span(m.end(), span.end), role))
    else:
        grades = (term.span for term in resume.terms(span, Tag.GRADE))
        yield from (_at(grade.start) for grade in grades if not resume.text.startswith(" in ", grade.end))


def _at_prepositions(resume: Resume, span: Span, role: Tag) -> Iterator[Span]:
    """ "Nurse at St Mary's" and "Cook with Elm Ltd", but not "University of Texas at Austin"."""
    needs = {"employed_by": (), "at": ORG_TAGS, "before_firm": (Tag.LEGAL_FORM,)}
    for key, tags in needs.items():
        for match in pattern_of(r"(?:^|(?<=\s)){}\s(?=\W?\w)", key).finditer(resume.text, *span):
            left, right = Span(span.start, match.start()), Span(match.end(), span.end)
            before = resume.terms(left, *ORG_TAGS, role, Tag.SUBJECT)
            named = not tags or (resume.terms(right, *tags) and not resume.text[right.start].islower())
            if named and not (before and before[-1].tag in ORG_TAGS):
                yield Span(*match.span())
                return


def _at_brackets(resume: Resume, span: Span, role: Tag) -> Iterator[Span]:
    """Brackets stay where they add to a name, as in "Analyst (Risk)" and "Leeds University (LU)"."""
    for match in _BRACKETS.finditer(resume.text, *span):
        before, inside = Span(span.start, match.start()), Span(*match.span(1))
        if resume.terms(before, role) or (role is Tag.DEGREE and resume.terms(inside, role)):
            stays = not resume.terms(inside, Tag.GRADE, Tag.ARRANGEMENT, Tag.PLACE, *ORG_TAGS)
        else:
            stays = match[1].isupper() and match[1].isalpha() and not is_place(resume, inside)
        if not stays and not resume.is_only(inside, Tag.LEGAL_FORM):
            yield from (Span(match.start(), inside.start), Span(inside.end, match.end()))


def _at_false_wrap(resume: Resume, span: Span, role: Tag) -> Iterator[Span]:
    """A full line can end just where its field does, and then only looks wrapped."""
    orgs = ORG_TAGS if role is Tag.TITLE else (Tag.SCHOOL,)
    for line in resume.document.lines_of(span)[1:2]:
        left, right = Span(span.start, line.start - 1), Span(line.start, span.end)
        parts = {(bool(resume.terms(side, role)), bool(resume.terms(side, *orgs))) for side in (left, right)}
        is_a_tail = goes_on(resume, left.end) or resume.is_only(right, *ORG_TAGS)
        if parts == {(True, False), (False, True)} and not is_a_tail:
            yield _at(line.start)


def _before_a_town(resume: Resume, span: Span, role: Tag) -> Iterator[Span]:
    """ "Elm in Leeds" and "Elm Ltd Leeds", but not "Hogeschool Utrecht"."""
    cuts = [Span(*match.span()) for match in pattern_of(r"\s{}\s", "located").finditer(resume.text, *span)]
    cuts += [
        _at(term.span.end) for term in resume.terms(span, Tag.LEGAL_FORM) if term.span.start > span.start
    ]
    yield from (cut for cut in cuts if is_town(resume, resume.trimmed(Span(cut.end, span.end))))


def _between_title_and_employer(resume: Resume, span: Span, role: Tag) -> Iterator[Span]:
    """ "Sales Manager Elm Hotel" and "Elm Ltd Sales Manager", on a row that has no other title."""
    titles, orgs = resume.terms(span, Tag.TITLE), resume.terms(span, *ORG_TAGS)
    if role is not Tag.TITLE or not titles or not orgs or resume.terms(resume.row_at(span), role) != titles:
        return
    forms = [org.span for org in orgs if org.tag is Tag.LEGAL_FORM and org.span.start > span.start]
    left, right = Span(span.start, titles[-1].span.end), Span(titles[-1].span.end, span.end)
    # "Baker Street Hotel" opens with a surname, and "Driver Services Ltd" has no other name.
    one_name = resume.is_only(left, Tag.SURNAME) or resume.is_only(right, *ORG_TAGS)
    if forms and forms[-1].end < titles[0].span.start and not has_cjk(resume.quote(span)):
        yield _at(forms[-1].end + (resume.text[forms[-1].end] == "."))
    elif left.end < orgs[-1].span.start and not one_name and not goes_on(resume, left.end):
        yield _at(left.end)


def _between_degree_and_school(resume: Resume, span: Span, role: Tag) -> Iterator[Span]:
    """ "北山大学工学部", "Leeds University BSc" and "BSc Physics Leeds University"."""
    schools, degrees = ([term.span for term in resume.terms(span, tag)] for tag in (Tag.SCHOOL, Tag.DEGREE))
    schools = [school for school in schools if not any(degree.covers(school) for degree in degrees)]
    if role is not Tag.DEGREE or not schools:
        return
    school = schools[0]
    if has_cjk(resume.quote(school)) or "가" <= resume.text[school.start] <= "힣":
        end = next(one.end for one in schools if not any(other.start == one.end for other in schools))
        yield from (_at(end) for degree in degrees[-1:] if degree.start >= end)
    elif degrees and degrees[0].start > school.end:
        if degrees[0] != Span(school.end + 1, span.end):  # else "Technical College Diploma"
            yield _at(degrees[0].start)
    elif studied := resume.terms(Span(span.start, school.start), Tag.DEGREE, Tag.SUBJECT):
        # The subject in "London Business School" is part of the school's name.
        has_of = resume.text.startswith(" of ", school.end)
        end = max(
            (term.span.end for term in studied if has_of or term.span.end + 1 < school.start), default=0
        )
        opens_with_it = degrees or studied[0].span.start == span.start or resume.mark_before(span) in ":,"
        if end and opens_with_it and not goes_on(resume, end):
            yield _at(end)


# Each sees the pieces that the ones before it left.
CUTS = (
    _at_style_changes,
    _at_remarks,
    _at_prepositions,
    _at_brackets,
    _at_false_wrap,
    _before_a_town,
    _between_title_and_employer,
    _between_degree_and_school,
)
