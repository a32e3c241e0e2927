"""The phrases of an entry's head, and what their words say about each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from extraction.document import Span
from extraction.nlp.patterns import EMAIL, LINK
from extraction.nlp.resume import Block, Look, Resume, has_cjk, is_prose, word_count, words_pattern
from extraction.nlp.terms import Tag
from extraction.vocabulary import CJK

_SEPARATOR = re.compile(
    rf"\s?[|•·▪◦]\s?|\s(?:[-–—~@/]|//|--)\s|(?<=\w)—(?=\w)|[,;、]\s?|:\s|(?<=[{CJK}]):"
    rf"|(?<=[{CJK})])[ ・/](?=[{CJK}])"
)
_JAPANESE_ADDRESS = re.compile(
    r"(?:東京都|北海道|(?:京都|大阪)府|\w{2,3}[県省])(?:\w{1,6}[市区町村])*|\w{2,4}市(?:\w{1,4}区)?"
)


@dataclass(eq=False)
class Phrase:
    """Its scores are evidence from its words alone, from 0 for none to 3 for certain."""

    span: Span
    text: str
    block: Block
    look: Look
    role: float = 0.0  # a job title or a degree
    org: float = 0.0  # an employer or an institution
    place: float = 0.0
    aside: bool = False  # a grade, "full-time": neither field, and the end of any field before it


@cache
def _noise() -> re.Pattern[str]:
    duration = rf"(?:\d+\+?\s?{words_pattern('dates', 'durations')}\.?(?![^\W{CJK}\d])\s?)+"
    placeholder = r"(?:19|20)[Xx]{2}"
    return re.compile(rf"{duration}|{placeholder}|{EMAIL.pattern}|https?://\S+|www\.\S+|\ufffd\S*", re.I)


@cache
def _label(*keys: str) -> re.Pattern[str]:
    return re.compile(words_pattern("labels", *keys) + r"\s?(?::\s?|$)", re.I)


def _stretches(resume: Resume, block: Block) -> Iterator[Span]:
    """The block's text around its dates, durations and addresses."""
    cuts = [period.span for period in block.periods]
    cuts += [Span(*match.span()) for match in _noise().finditer(resume.text, *block.span)]
    start = block.span.start
    for cut in sorted(cuts):
        yield Span(start, max(cut.start, start))
        start = max(start, cut.end)
    yield Span(start, block.span.end)


def _style_changes(resume: Resume, span: Span) -> Iterator[int]:
    words = [
        w for line in resume.document.lines_of(span) for w in line.words if span.start <= w.start < span.end
    ]
    for before, after in pairwise(words):
        if before.style[1:4] != after.style[1:4] and before.end < after.start:
            yield after.start


def _word_breaks(resume: Resume, span: Span, tags: tuple[Tag, ...]) -> Iterator[Span]:
    """Where one field runs into the next with no separator: "Nurse at St Mary's", "Acme (Leeds)"."""
    orgs = Tag.LEGAL_FORM, Tag.ORGANISATION, Tag.SCHOOL
    at = re.compile(rf"\s{words_pattern('words', 'at')}\s(?=[\W]?[^\W_])")
    for match in at.finditer(resume.text, *span):
        left, right = Span(span.start, match.start()), Span(match.end(), span.end)
        sure = match[0].strip() in ("at", "bei", "chez", "presso") and not resume.terms(left, Tag.SCHOOL)
        named = resume.terms(right, *orgs) and not resume.text[match.end()].islower()
        if (sure or named) and (resume.terms(left, *tags) or (named and not resume.terms(left, *orgs))):
            yield Span(*match.span())
            break
    for match in re.compile(r"\(([^()]+)\)?").finditer(resume.text, *span):
        inside = Span(*match.span(1))
        first = next(iter(resume.split(inside, _SEPARATOR)), inside)
        last = (resume.split(inside, _SEPARATOR) or [inside])[-1]
        remark = resume.terms(first, Tag.GRADE) or resume.is_only(first, Tag.ARRANGEMENT)
        other_field = resume.terms(inside, *orgs) and resume.terms(Span(span.start, match.start()), *tags)
        if remark or other_field or resume.is_only(last, Tag.PLACE):
            yield Span(match.start(), match.start() + 1)
            yield Span(match.end(1), match.end())
    for line in resume.document.lines_of(span)[1:]:
        # A full line can end just where its field does, and then looks wrapped.
        left, right = Span(span.start, line.start - 1), Span(line.start, span.end)
        kinds = [(bool(resume.terms(side, *tags)), bool(resume.terms(side, *orgs))) for side in (left, right)]
        runs_on = resume.text[line.start].islower() or re.search(
            r"(?:\s[a-zà]{1,3}|[&-])$", resume.quote(left)
        )
        opens = any(
            term.span.start == line.start for term in resume.terms(right, Tag.SCHOOL)
        ) and " " in resume.quote(right)
        if not runs_on and (sorted(kinds) == [(False, True), (True, False)] or (opens and not kinds[0][1])):
            yield Span(line.start - 1, line.start)
    for term in resume.terms(span, Tag.GRADE):
        if term.span.start > span.start:
            yield Span(term.span.start, term.span.start)


def _cut(resume: Resume, span: Span, breaks: list[Span]) -> Iterator[Span]:
    start = span.start
    for cut in [*sorted(breaks), Span(span.end, span.end)]:
        piece = resume.trimmed(Span(start, max(cut.start, start)))
        start = max(start, cut.end)
        if any(map(str.isalpha, resume.quote(piece))):
            yield piece


def _score_job(resume: Resume, phrase: Phrase) -> None:
    span, text = phrase.span, phrase.text
    titles = resume.terms(span, Tag.TITLE)
    orgs = resume.terms(span, Tag.ORGANISATION, Tag.SCHOOL)
    end = span.start + len(re.sub(r"\s*\(.*\)$|\s+[IVX\d]+$", "", text))
    if titles and orgs:
        # English and Japanese put the head noun last, the Romance languages and Russian first.
        after = resume.text[titles[0].span.end : span.end]
        leads = titles[0].span.start <= orgs[0].span.start and re.match(r"\s+[a-zà-ÿа-я]", after)
        is_title = (titles[-1].span.end >= end and titles[-1].span.start >= orgs[-1].span.start) or leads
        phrase.role, phrase.org = (2.0, 0.3) if is_title else (0.6, 1.5)
    elif titles:
        at_edge = titles[-1].span.end >= end or titles[0].span.start == span.start or " of " in text
        phrase.role = 2.0 if at_edge else 1.3
    elif orgs:
        phrase.org = 1.5
    elif resume.terms(span, Tag.RANK):
        phrase.role = 1.0
    legal = resume.terms(span, Tag.LEGAL_FORM)
    if (
        legal
        and (has_cjk(text) or legal[0].span.start == span.start or legal[-1].span.end >= end - 1)
        and not (phrase.role == 2 and legal[0].span.start == span.start and text.isascii())
    ):
        phrase.role, phrase.org = min(phrase.role, 0.5), 3.0
    elif "«" in text:
        phrase.org += 1


def _score_study(resume: Resume, phrase: Phrase) -> None:
    degrees, schools = resume.terms(phrase.span, Tag.DEGREE), resume.terms(phrase.span, Tag.SCHOOL)
    if degrees and schools:
        covered = any(degree.span.covers(school.span) for degree in degrees for school in schools)
        is_degree = covered or (degrees[0].span.start <= schools[0].span.start and not has_cjk(phrase.text))
        phrase.role, phrase.org = (2.0, 0.5) if is_degree else (0.5, 2.0)
    elif degrees or schools:
        phrase.role, phrase.org = (2.5, 0.0) if degrees else (0.0, 2.5)
    elif resume.terms(phrase.span, Tag.LEGAL_FORM, Tag.ORGANISATION):
        phrase.org = 0.5


def _score_places(resume: Resume, phrases: list[Phrase]) -> None:
    for phrase in phrases:
        code_alone = len(phrase.text) == 2 and phrase is phrases[0] and phrase.role
        area = re.fullmatch(r"(?:Greater |г\. ?)\w[\w -]+|.+ (?:Area|Region|область|край)", phrase.text)
        if (
            resume.is_only(phrase.span, Tag.PLACE) or area or _JAPANESE_ADDRESS.fullmatch(phrase.text)
        ) and not code_alone:
            phrase.place, phrase.role, phrase.org = 2.0, 0.0, 0.0
    for phrase, following in pairwise(phrases):
        unknown = not (phrase.role or phrase.org or phrase.place) and word_count(phrase.text) <= 3
        if unknown and following.place == 2 and resume.text[phrase.span.end] == ",":
            # "Tuscaloosa, AL" has the shape of "Stripe, Dublin". A state's code makes a town likelier.
            coded = following.text[:2].isupper()
            phrase.place = 1.5 if coded or phrase is not phrases[0] else 0.3


def _split_japanese_school(resume: Resume, span: Span) -> Iterator[Span]:
    """ "北山大学工学部" runs the faculty on from the school."""
    schools = [term for term in resume.terms(span, Tag.SCHOOL) if has_cjk(resume.quote(term.span))]
    for school in schools:
        rest = Span(school.span.end, span.end)
        if resume.terms(rest, Tag.DEGREE) and not any(other.span.start == rest.start for other in schools):
            yield Span(rest.start, rest.start)
            return


def phrases_of(
    resume: Resume, block: Block, *, studies: bool, spans: list[Span] | None = None
) -> list[Phrase]:
    """`spans` narrows the text to read, for callers that have taken words of their own out."""
    tags = (Tag.DEGREE,) if studies else (Tag.TITLE,)
    phrases = []
    for stretch in _stretches(resume, block) if spans is None else spans:
        for piece in resume.split(stretch, _SEPARATOR):
            breaks = [Span(offset, offset) for offset in _style_changes(resume, piece)]
            breaks += _word_breaks(resume, piece, tags)
            breaks += _split_japanese_school(resume, piece) if studies else []
            for span in _cut(resume, piece, breaks):
                phrase = Phrase(span, resume.quote(span), block, resume.look(span))
                (_score_study if studies else _score_job)(resume, phrase)
                grades = resume.terms(span, Tag.GRADE)
                graded = studies and grades and (not phrase.role or grades[0].span.start == span.start)
                site = LINK.fullmatch(phrase.text) and phrase.text.islower()
                phrase.aside = (
                    bool(graded or site) or resume.is_only(span, Tag.ARRANGEMENT) or len(phrase.text) < 2
                )
                phrases.append(phrase)
    _score_places(resume, phrases)
    return phrases


def apply_labels(resume: Resume, phrases: list[Phrase], *, studies: bool) -> list[Phrase]:
    """In a row such as "Employer: Acme", the label says what follows and is no field itself."""
    kept: list[Phrase] = []
    role, org = ("degree", "institution") if studies else ("title", "employer")
    label = None
    for index, phrase in enumerate(phrases):
        colon = resume.text[phrase.span.end : phrase.span.end + 2].lstrip().startswith(":")
        in_cell = index == 0 and phrase.span == phrase.block.span and phrase.block is not phrases[-1].block
        if colon or (in_cell and _label(role, org, "dates", "location").fullmatch(phrase.text)):
            label = next((key for key in (role, org, "dates") if _label(key).fullmatch(phrase.text)), None)
            if label or not (phrase.role or phrase.org or index):
                label = label or "other"
                continue
        if label == role:
            phrase.role, phrase.org = 3.0, 0.0
        elif label == org:
            phrase.role, phrase.org = 0.0, 3.0
        elif label == "other" and not (studies and phrase.role + phrase.org >= 2):
            phrase.aside = True
        label = label if label == "other" else None
        kept.append(phrase)
    return kept


def could_be_a_field(phrase: Phrase) -> bool:
    if phrase.aside or phrase.place >= 2 or is_prose(phrase.text):
        return False
    known = phrase.role + phrase.org >= 1
    return word_count(phrase.text) <= (14 if known else 7) and (
        known or not re.match(r"[a-zа-я]+\s+[a-zа-я]", phrase.text)
    )
