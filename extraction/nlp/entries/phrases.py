"""Cuts a line of an entry's head into phrases, each of which may be a field."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from extraction.document import Span
from extraction.nlp.entries.clues import Phrase, mark_places, phrase_at
from extraction.nlp.patterns import BULLETS, EMAIL
from extraction.nlp.places import is_place, is_town, located_in, town_at_end, towns_with_regions
from extraction.nlp.prose import has_cjk
from extraction.nlp.resume import ORG_TAGS, Block, Resume, look_of, words_pattern
from extraction.nlp.terms import Tag
from extraction.vocabulary import CJK, is_term

_SEPARATOR = re.compile(
    rf"""
    \s?[{BULLETS}]\s? | [,;、]\s? | :\s | \s(?:[-–—~@/]|//)\s | --+ | —+
    | (?<=\w)[-–]\s(?=[A-ZА-Я])  # a dash that lost a space, as in OCR
    | (?<=[^\W\d]{{7}})\.\s | (?<=[^\W\d]{{5}})\.$  # full stops after words too long to be abbreviations
    | (?<=[{CJK}]): | 】 | (?<=[{CJK})])[ ・/](?=[{CJK}])
    """,
    re.VERBOSE,
)
_BRACKETS = re.compile(r"\(([^()]+)(?:\)(?![^\W\d])|$)")


@cache
def _noise() -> re.Pattern[str]:
    duration = rf"(?:\d+\+?\s?{words_pattern('dates', 'durations')}\.?(?![^\W{CJK}\d])\s?)+"
    return re.compile(rf"{duration}|{EMAIL.pattern}|https?://\S+|www\.\S+|\ufffd+(?!\w)", re.I)


@cache
def _at() -> re.Pattern[str]:
    words = words_pattern("words", "employed_by", "at", "before_firm")
    return re.compile(rf"(?:^|(?<=\s)){words}\s(?=\W?\w)")


@cache
def _as() -> re.Pattern[str]:
    return re.compile(rf"\b{words_pattern('words', 'as_role')}\s")


@cache
def _dangling() -> re.Pattern[str]:
    return re.compile(rf"(?:\s{words_pattern('words', 'of', 'and', 'at', 'employed_by', 'located')}|[&-])$")


def _around(span: Span, cuts: list[Span]) -> Iterator[Span]:
    start = span.start
    for cut in sorted(cuts):
        yield Span(start, max(cut.start, start))
        start = max(start, cut.end)
    yield Span(start, max(span.end, start))


def _before(offset: int) -> Span:
    """A cut that takes nothing out."""
    return Span(offset, offset)


def _goes_on(resume: Resume, offset: int) -> bool:
    """Whether the text at an offset carries on the name before it: "of Leeds", "& Sons", "II"."""
    word = re.compile(r"\.? +(\w+)").match(resume.text, offset)
    if not word or word[1][0].islower() or word[1] in ("I", "II", "III", "IV"):
        return True
    return word[1] != "The" and is_term(word[1], "words", "of", "and")


def _around_places(resume: Resume, span: Span, role: Tag) -> Iterator[Span]:
    """ "Elm Ltd Tacoma, WA Porter" is four phrases."""
    for town, region in towns_with_regions(resume, span):
        # In "Bachelor of Science, MA" and "UC Davis, CA" the town is the end of a name.
        named = (
            re.search(r"(?:^|[,|] ?)[A-Z]{2,3} $", resume.text[span.start : town.start])
            and role is Tag.DEGREE
        )
        if not named and not resume.terms(town, role):
            yield from (_before(town.start), _before(town.end))
        if not _goes_on(resume, region.end) and not resume.terms(
            Span(region.end, region.end + 12), Tag.SCHOOL
        ):
            yield _before(region.end)
    for before, after in pairwise(resume.terms(span, Tag.REGION)):  # "WA, USA BSc Physics"
        if resume.text[before.span.end : after.span.start].strip() == "," and not _goes_on(
            resume, after.span.end
        ):
            yield _before(after.span.end)


def _at_style_changes(resume: Resume, span: Span, role: Tag) -> Iterator[Span]:
    for before, after in pairwise(resume.words(span)):
        if before.end < after.start and look_of(before.style)[1:] != look_of(after.style)[1:]:
            if not any(is_term(resume.text[w.start : w.end], "words", "of", "and") for w in (before, after)):
                yield Span(before.end, after.start)


def _introduces_org(resume: Resume, word: str, left: Span, right: Span, role: Tag) -> bool:
    if is_term(word, "words", "before_firm"):
        is_a_firm = (
            role is Tag.TITLE and not is_term(word, "words", "located") and resume.terms(right, *ORG_TAGS)
        )
        return bool(resume.terms(right, Tag.LEGAL_FORM) or (is_a_firm and resume.terms(left, role)))
    if is_term(word, "words", "employed_by"):
        return True
    # "Jefe de cocina en Casa Lucio": a title in small letters, and then a name.
    titled = role is Tag.TITLE and bool(resume.terms(left, role))
    by_case = titled and resume.quote(left).split()[-1].islower() and resume.quote(right).istitle()
    return by_case or (bool(resume.terms(right, *ORG_TAGS)) and not resume.text[right.start].islower())


def _at_prepositions(resume: Resume, span: Span, role: Tag) -> Iterator[Span]:
    """ "Nurse at St Mary's", but not "University of Texas at Austin"."""
    matches = list(_at().finditer(resume.text, *span))
    for match in sorted(matches, key=lambda match: not is_term(match[0], "words", "employed_by")):
        left, right = Span(span.start, match.start()), Span(match.end(), span.end)
        *_, last = [None, *resume.terms(left, *ORG_TAGS, role, Tag.SUBJECT)]
        inside_a_name = (last and last.tag in ORG_TAGS) or resume.quote(left).count("(") > resume.quote(
            left
        ).count(")")
        if not inside_a_name and _introduces_org(resume, match[0], left, right, role):
            yield Span(*match.span())
            return


def _at_brackets(resume: Resume, span: Span, role: Tag) -> Iterator[Span]:
    """Brackets stay where they add to a name, as in "Analyst (Risk)" and "Leeds University (LU)"."""
    for match in _BRACKETS.finditer(resume.text, *span):
        before, inside = Span(span.start, match.start()), Span(*match.span(1))
        if resume.terms(before, role) or (role is Tag.DEGREE and resume.terms(inside, role)):
            remark = resume.terms(inside, Tag.GRADE, Tag.ARRANGEMENT) or re.search(r"\d\d", match[1])
            other_field = resume.terms(inside, *ORG_TAGS) and not match[1].islower()
            stays = not (remark or other_field or is_place(resume, inside) or is_town(resume, inside))
        else:
            stays = match[1].isupper() and match[1].isalpha() and not is_place(resume, inside)
        if not stays and not resume.is_only(inside, Tag.LEGAL_FORM):
            yield from (Span(match.start(), inside.start), Span(inside.end, match.end()))


def _before_a_town(resume: Resume, span: Span, role: Tag) -> Iterator[Span]:
    """ "Elm Ltd Leeds" and "Elm in Leeds", but not "Hogeschool Utrecht"."""
    for match in located_in().finditer(resume.text, *span):
        town = Span(match.end(), span.end)
        if is_place(resume, town) or is_town(resume, town):
            yield Span(*match.span())
    if (town := town_at_end(resume, span)) and resume.text[span.start : town.start].isascii():
        *_, last = [None, *resume.terms(Span(span.start, town.start), *ORG_TAGS)]
        if (
            last
            and is_town(resume, town)
            and last.span.start > span.start
            and town.start - last.span.end <= len(". ")
        ):
            yield _before(town.start)


def split_after_title(resume: Resume, span: Span) -> tuple[Span, Span] | None:
    """The title and the employer in "Delivery Driver DPD", for an entry that has no other employer."""
    for title in resume.terms(span, Tag.TITLE)[-1:]:
        if title.span.end < span.end and not _goes_on(resume, title.span.end):
            return Span(span.start, title.span.end), resume.trimmed(Span(title.span.end, span.end))
    return None


def _between_title_and_employer(resume: Resume, span: Span) -> Iterator[Span]:
    """ "Sales Manager Elm Hotel" and "Elm Ltd Sales Manager" run one on from the other."""
    titles, orgs = resume.terms(span, Tag.TITLE), resume.terms(span, *ORG_TAGS)
    row = Span(
        resume.text.rfind("\n", 0, span.start) + 1, (resume.text.find("\n", span.end) + 1) or len(resume.text)
    )
    if (
        not titles
        or not orgs
        or has_cjk(resume.quote(span))
        or len(resume.terms(row, Tag.TITLE)) > len(titles)
    ):
        return
    forms = [org.span for org in orgs if org.tag is Tag.LEGAL_FORM and org.span.start > span.start]
    if forms and forms[-1].end < titles[0].span.start:
        yield _before(forms[-1].end + (resume.text[forms[-1].end] == "."))
    elif titles[-1].span.end < orgs[-1].span.start and not _goes_on(resume, titles[-1].span.end):
        # "Baker Street Hotel" opens with a surname, and "Driver Services Ltd" has no other name.
        left, right = Span(span.start, titles[-1].span.end), Span(titles[-1].span.end, span.end)
        if not (resume.is_only(left, Tag.SURNAME) or resume.is_only(right, *ORG_TAGS)):
            yield _before(left.end)


def _between_degree_and_school(resume: Resume, span: Span) -> Iterator[Span]:
    """ "北山大学工学部", "Leeds University BSc" and "BSc Physics Leeds University"."""
    schools, degrees = ([term.span for term in resume.terms(span, tag)] for tag in (Tag.SCHOOL, Tag.DEGREE))
    schools = [school for school in schools if not any(degree.covers(school) for degree in degrees)]
    if not schools:
        return
    first = schools[0]
    if has_cjk(resume.quote(first)):
        ends = [school.end for school in schools if not any(other.start == school.end for other in schools)]
        yield from (_before(ends[0]) for degree in degrees[-1:] if degree.start >= ends[0])
    elif degrees and degrees[0].start > first.end:
        # Not "Technical College Diploma", where the one qualifies the other.
        if degrees[0] != Span(first.end + 1, span.end) or not resume.quote(degrees[0]).istitle():
            yield _before(degrees[0].start)
    elif studied := resume.terms(Span(span.start, first.start), Tag.DEGREE, Tag.SUBJECT):
        # The subject in "London Business School" is part of the school's name.
        ends = [
            term.span.end for term in studied if term.span.end + 1 < first.start or _has_of(resume, first)
        ]
        follows_a_degree = degrees or resume.text[: span.start].rstrip().endswith((":", ","))
        if (
            ends
            and (follows_a_degree or studied[0].span.start == span.start)
            and not _goes_on(resume, max(ends))
        ):
            yield _before(max(ends))


def _has_of(resume: Resume, school: Span) -> bool:
    return resume.text[school.end : school.end + 4].lower() == " of "


def _at_false_wrap(resume: Resume, span: Span, role: Tag) -> Iterator[Span]:
    """A full line can end just where its field does, and then only looks wrapped."""
    orgs = ORG_TAGS if role is Tag.TITLE else (Tag.SCHOOL,)
    for line in resume.document.lines_of(span)[1:]:
        left, right = Span(span.start, line.start - 1), Span(line.start, span.end)
        if _goes_on(resume, left.end) or _dangling().search(resume.quote(left)):
            continue
        ours, theirs = ((bool(resume.terms(s, role)), bool(resume.terms(s, *orgs))) for s in (left, right))
        if {ours, theirs} == {(True, False), (False, True)} and not resume.is_only(right, *ORG_TAGS):
            yield Span(left.end, right.start)
            return


def _run_on(resume: Resume, span: Span, role: Tag) -> Iterator[Span]:
    if role is Tag.DEGREE:
        yield from _between_degree_and_school(resume, span)
    else:
        yield from _between_title_and_employer(resume, span)


def _at_remarks(resume: Resume, span: Span, role: Tag) -> Iterator[Span]:
    yield from (term.span for term in resume.terms(span, Tag.LEAD_IN) if term.span.start == span.start)
    for match in _as().finditer(resume.text, *span) if role is Tag.TITLE else ():
        if resume.terms(Span(match.end(), span.end), role):
            yield Span(*match.span())
    for term in resume.terms(span, Tag.GRADE) if role is Tag.DEGREE else ():
        if not resume.text.startswith(" in ", term.span.end):  # "BA with Honors in History"
            yield _before(term.span.start)


# Where one field runs into the next with no separator. Each sees the pieces that the ones before it left.
_CUTS = (
    _at_style_changes,
    _at_remarks,
    _at_prepositions,
    _at_brackets,
    _at_false_wrap,
    _before_a_town,
    _run_on,
)


def phrases_in(resume: Resume, block: Block, spans: list[Span], *, studies: bool) -> list[Phrase]:
    role = Tag.DEGREE if studies else Tag.TITLE
    whole = [span for span in spans if span.start < span.end]
    places = [cut for span in whole for cut in _around_places(resume, span, role)]
    pieces = [piece for span in whole for piece in resume.split(span, _SEPARATOR)]
    pieces = [part for piece in pieces for part in _around(piece, [c for c in places if piece.overlaps(c)])]
    for cuts in _CUTS:
        parts = (part for piece in pieces for part in _parts(resume, piece, list(cuts(resume, piece, role))))
        pieces = list(parts)
    named: list[Span] = []
    # Brackets that were cut off may have separators inside them.
    for piece in (piece for span in pieces for piece in resume.split(span, _SEPARATOR)):
        if dangling := _dangling().search(resume.text, *piece):
            piece = Span(piece.start, dangling.start())
        if named and _is_legal_suffix(resume, named[-1], piece):
            named[-1] = Span(named[-1].start, piece.end)
        elif any(map(str.isalpha, resume.quote(piece))):
            named.append(piece)
    phrases = [phrase_at(resume, block, span, studies=studies) for span in named]
    mark_places(resume, phrases)
    return phrases


def _is_legal_suffix(resume: Resume, name: Span, piece: Span) -> bool:
    """The end of "Acme, Inc.", but not of "Denver, CO" or "Calgary, AB"."""
    joined = resume.text[name.end : piece.start].strip() in (",", ".", "")
    return joined and resume.is_only(piece, Tag.LEGAL_FORM) and not resume.is_only(piece, Tag.REGION)


def _parts(resume: Resume, span: Span, cuts: list[Span]) -> list[Span]:
    parts = map(resume.trimmed, _around(span, cuts)) if cuts else [span]
    return [part for part in parts if part.start < part.end]


def phrases_of(resume: Resume, block: Block, *, studies: bool) -> list[Phrase]:
    """The block's phrases, around its dates, durations and addresses."""
    noise = [Span(*match.span()) for match in _noise().finditer(resume.text, *block.span)]
    spans = _parts(resume, block.span, [period.span for period in block.periods] + noise)
    return phrases_in(resume, block, spans, studies=studies)
