"""The applicant's name. No list of names is used, so that names from every culture are read alike."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from extraction.claims import Topic
from extraction.document import Span
from extraction.headings import hinted_topics, named_topics
from extraction.nlp.contacts.letter import letter_rows
from extraction.nlp.patterns import BULLETS, EMAIL, LINK
from extraction.nlp.prose import has_cjk
from extraction.nlp.resume import ORG_TAGS, Block, Resume, Row, span_of, words_pattern
from extraction.nlp.terms import Tag
from extraction.vocabulary import CJK, HANGUL, any_of, is_term, squeeze, terms

_SEPARATOR = re.compile(rf"(?!(?<=[{CJK}])·)[,({BULLETS}]|\s[-–—/]\s|:|\s(?=[\d+]|\S+@|[{CJK}]+:)")
_LETTER = r"[^\W\d_]|[\u0300-\u036f\u0900-\u0dff]"  # with the marks that Indic scripts write vowels in
_SHAPE = re.compile(rf"(?:{_LETTER})(?:{_LETTER}|[ \t\n,.'’‘\"“”・·-])*")
_SURNAME_FIRST = re.compile(r"(?:[^\W\d]+|[A-ZÀ-Ý ]+), (?:[^\W\d]{5,}|[^\W\d]+ [^\W\d]+|[A-Z][a-z]+)")
_OPENING_ROWS = 6
_LAST_ROW = 60


class _Candidate(NamedTuple):
    span: Span
    block: Block
    depth: int  # rows from the top of its column or page
    labelled: bool
    under_heading: bool


@cache
def _prefix() -> re.Pattern[str]:
    """What may stand before a name on its line: "Name:", "Curriculum vitae of", "Dr"."""
    title = rf"{words_pattern('words', 'document_titles')}(?: {words_pattern('words', 'of')})?:?\s"
    # Forms space out the two characters of a Chinese, Japanese or Korean label.
    labels = any_of(" ".join(term) if len(term) == 2 else term for term in terms("labels", "name"))
    label = rf"(?:\d\. )?(?P<label>{labels})(?:\s?:\s?|\s(?=[{CJK}{HANGUL}])|$)"
    return re.compile(rf"(?:{label}|{title})?(?:{words_pattern('words', 'honorific')}\.? )*", re.I)


def _could_be_a_name(resume: Resume, span: Span, *, expected: bool) -> bool:
    """Where a name is expected, Ruby and Church are names too."""
    text = resume.quote(span)
    words = text.split()
    if not _SHAPE.fullmatch(text) or not 2 <= len(text) <= 50 or len(words) > 6 or LINK.fullmatch(text):
        return False
    is_label = is_term(text, "labels", "name", "phone", "location", "personal", "employer", "title", "degree")
    is_title = is_term(text, "words", "document_titles", "greeting")
    if is_label or is_title or named_topics(text) or (has_cjk(text) and len(squeeze(text)) > 10):
        return False
    tags = (Tag.TITLE, Tag.SCHOOL) if expected else (Tag.TITLE, Tag.RANK, Tag.SKILL, Tag.SUBJECT, *ORG_TAGS)
    # An initial is no skill, though R and C are.
    known = [term.span for term in resume.terms(span, *tags) if len(resume.quote(term.span)) > 1]
    if any(term == span or not resume.is_only(term, Tag.SURNAME) for term in known):
        return False
    if expected:
        return not resume.is_only(span, Tag.REGION)
    ordinary = words[-1].islower() or words[0].islower() or hinted_topics(text)
    return not (ordinary or resume.is_only(span, Tag.PLACE, Tag.LANGUAGE, Tag.LEVEL))


def _continues(resume: Resume, block: Block, other: Block) -> bool:
    """A name may be set in several cells of a form, or on two lines of large type."""
    in_form = has_cjk(block.text) and other.line.beside and len(block.text) <= 3
    short = len(block.text.split()) <= 3 and len(other.text.split()) <= 2 and len(block.text + other.text) > 2
    is_label = is_term(block.text, "labels", "name", "personal") or _opening(resume, block.span)[0] is None
    alike = short and other.look.size == block.look.size and (resume.is_large(block) or in_form)
    return alike and not is_label and _could_be_a_name(resume, other.span, expected=False)


def _opening(resume: Resume, span: Span) -> tuple[Span | None, bool]:
    """Where a name would stand in a line, and whether a label before it says that it is one."""
    prefix = _prefix().match(resume.text, *span)
    start, labelled = (prefix.end(), bool(prefix["label"])) if prefix else (span.start, False)
    words = resume.words(Span(start, span.end))
    # A headline may follow on the same line, in smaller type.
    smaller = (word.start for word in words[2:] if word.style.size < words[1].style.size - 3)
    pieces = resume.split(Span(start, next(smaller, span.end)), _SEPARATOR)
    pieces = [piece for piece in pieces if not is_term(resume.quote(piece), "words", "document_titles")]
    if (
        len(pieces) > 1
        and resume.text[pieces[0].end] == ","
        and not resume.terms(pieces[1], Tag.DEGREE, Tag.TITLE)
    ):
        if resume.is_only(pieces[1], Tag.REGION) and not labelled:
            return None, False  # a town, in a line of contact details above the name
        if _SURNAME_FIRST.fullmatch(resume.text, pieces[0].start, pieces[1].end):
            return Span(pieces[0].start, pieces[1].end), labelled
    return next(iter(pieces), None), labelled


def _follows_label(resume: Resume, rows: list[Row], index: int, block: Block) -> bool:
    above = resume.quote(span_of([rows[index - 1]])) if index else ""
    before = resume.text[rows[index][0].span.start : block.span.start]
    return is_term(before or above, "labels", "name") or is_term(
        before.strip().split("\t")[-1], "labels", "name"
    )


def _candidates(resume: Resume) -> Iterator[_Candidate]:
    rows = [row for row in resume.rows if (row[0].line.page or 1) <= 2]
    blocks = [block for row in rows for block in row]
    after = dict(pairwise(blocks))
    largest = max((block.look.size for block in blocks if (block.line.page or 1) == 1), default=0)
    heading_looks = {block.look for block in blocks if named_topics(block.text)}
    letter = letter_rows(resume)
    depths: Counter[int] = Counter()
    topics: dict[int, tuple[Topic, ...]] = {}
    taken = 0
    for index, row in enumerate(rows):
        column = row[0].line.column
        # After a letter, the count starts again below its closing words.
        depth = _OPENING_ROWS + index if index < letter else depths[column]
        depths[column] += index >= letter
        topics[column] = named_topics(row[0].text) or topics.get(column, ())
        for block in row if depth < _LAST_ROW and Topic.REFERENCES not in topics[column] else ():
            continued = block in after and _continues(resume, block, after[block])
            end = after[block].span.end if continued else block.span.end
            span, labelled = _opening(resume, Span(block.span.start, end))
            if span is None or span.start < taken:
                continue
            labelled = labelled or _follows_label(resume, rows, index, block)
            is_largest = resume.body_look.size < resume.look(span).size >= largest
            if depth > 2 and block.look in heading_looks - {resume.body_look} and not labelled:
                continue
            if _could_be_a_name(resume, span, expected=labelled or is_largest or index == letter == 0):
                taken = span.end
                yield _Candidate(span, block, depth, labelled, topics[column] not in ((), (Topic.CONTACT,)))


def _handles(resume: Resume) -> str:
    """The letters of the email address and profile links, which people build from their name."""
    email = EMAIL.search(resume.text)
    links = [match[0].rstrip("/").rpartition("/")[2] for match in LINK.finditer(resume.text)][:3]
    return squeeze(" ".join([email[0].partition("@")[0] if email else "", *links]))


def read_name(resume: Resume) -> Span | None:
    """The candidate with the most reasons to be the name. With no reason there is no name."""
    candidates = list(_candidates(resume))
    handles = _handles(resume)
    has_contacts = handles or re.search(r"\d{3}[ -]?\d{3}", resume.text[:300])
    largest = max((resume.look(candidate.span).size for candidate in candidates), default=0)
    top = min((candidate.depth for candidate in candidates), default=0)

    def reasons(candidate: _Candidate) -> tuple[bool, ...]:
        text = resume.quote(candidate.span)
        words = [squeeze(word) for word in re.split(r"[\s.-]", text)]
        spelled = sum(len(word) for word in words if len(word) >= 3 and word in handles)
        in_the_body = candidate.under_heading or candidate.block.line.bullet
        opening = candidate.depth < _OPENING_ROWS and not in_the_body
        is_largest = resume.body_look.size < resume.look(candidate.span).size == largest
        # A resume with its name taken out opens with a headline in capitals, and has no contact details.
        headline = text.isupper() and not has_contacts
        # One word is a name on the first row, or where the contact details stand above it.
        stray_word = len(words) == 1 and top > 0 and not EMAIL.search(resume.text, 0, candidate.span.start)
        return (
            candidate.labelled and (opening or not candidate.under_heading),
            candidate.labelled and candidate.depth < 2 * _OPENING_ROWS,
            is_largest and (opening or resume.is_large(candidate.block)),
            spelled >= max(4, len(text) // 3) and len(words) > 1,
            opening and candidate.depth == top and top < 3 and not headline and not stray_word,
        )

    best = max(candidates, key=lambda c: (sum(found := reasons(c)), found, -c.depth), default=None)
    return best.span if best and any(reasons(best)) else None
