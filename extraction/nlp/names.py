"""The applicant's name. No list of names is used, so that names from every culture are read alike."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from extraction.document import Span
from extraction.headings import hinted_topics, named_topics
from extraction.nlp.letter import letter_rows
from extraction.nlp.patterns import EMAIL, LINK
from extraction.nlp.prose import has_cjk
from extraction.nlp.resume import Block, Resume, Row, span_of, words_pattern
from extraction.nlp.terms import Tag
from extraction.vocabulary import CJK, is_term, squeeze

_SEPARATOR = re.compile(r"\s?[|•·,(]\s?|\s[-–—/]\s|:\s?")
_LETTER = r"[^\W\d_]|[\u0300-\u036f\u0900-\u0dff]"  # with the marks that Indic scripts write vowels in
_SHAPE = re.compile(rf"(?:{_LETTER})(?:{_LETTER}|[ \t\n,.'’‘\"“”・-])*")
_SURNAME_FIRST = re.compile(r"(?:[^\W\d]+|[A-ZÀ-Ý ]+), (?:[^\W\d]{5,}|[^\W\d]+ [^\W\d]+|[A-Z][a-z]+)")
_TRADES = Tag.TITLE, Tag.RANK, Tag.LEGAL_FORM, Tag.ORGANISATION, Tag.SCHOOL, Tag.SKILL
_OPENING_ROWS = 6
_LAST_ROW = 40


class _Candidate(NamedTuple):
    span: Span
    size: float
    depth: int  # rows from the top of its column or page
    labelled: bool


@cache
def _prefix() -> re.Pattern[str]:
    """What may stand before a name on its line: "Name:", "Curriculum vitae of"."""
    title = rf"{words_pattern('words', 'document_titles')}(?: {words_pattern('words', 'of')})?\s(?=\w+\s\w)"
    return re.compile(rf"{words_pattern('labels', 'name')}(?:\s?:\s?|\s(?=[{CJK}])|$)|{title}", re.I)


def _is_label(text: str) -> bool:
    keys = "name", "phone", "location", "personal", "not_phone", "employer", "title", "dates"
    return is_term(text, "labels", *keys) or is_term(text, "words", "document_titles", "greeting")


def _has_name_shape(text: str) -> bool:
    if not _SHAPE.fullmatch(text) or not 2 <= len(text) <= 50 or len(text.split()) > 6:
        return False
    too_long = has_cjk(text) and len(squeeze(text)) > 10
    return not (too_long or named_topics(text) or _is_label(text) or LINK.fullmatch(text))


def _is_name_like(resume: Resume, span: Span, *, prominent: bool) -> bool:
    text = resume.quote(span)
    if not _has_name_shape(text):
        return False
    # An initial is no skill, though R and C are.
    trades = [t for t in resume.terms(span, *_TRADES) if t.span.end - t.span.start > 1 or has_cjk(text)]
    trades = [term for term in trades if term.span == span or not resume.is_only(term.span, Tag.SURNAME)]
    if prominent:  # Ruby and Church are names too, where a name is expected
        return not any(term.tag in (Tag.TITLE, Tag.SCHOOL) for term in trades) and not resume.is_only(
            span, Tag.REGION
        )
    wordy = sum(word.islower() for word in text.split()) > len(text.split()) / 2
    return not (
        trades or wordy or hinted_topics(text) or resume.is_only(span, Tag.PLACE, Tag.LANGUAGE, Tag.LEVEL)
    )


def _continues(resume: Resume, block: Block, other: Block) -> bool:
    """A name may be set in several cells of a form, or on two lines of large type."""
    large = block.look.size > 1.35 * resume.body_look.size
    in_form = has_cjk(block.text) and other.line.beside and len(block.text) <= 3
    short = len(block.text.split()) <= 2 and len(other.text.split()) <= 2
    alike = (
        other.look.size == block.look.size and not _is_label(block.text) and len(block.text + other.text) > 2
    )
    return (large or in_form) and short and alike and _is_name_like(resume, other.span, prominent=False)


def _follows_label(resume: Resume, rows: list[Row], index: int, block: Block) -> bool:
    before = resume.text[rows[index][0].span.start : block.span.start]
    above = resume.quote(span_of([rows[index - 1]])) if index else ""
    return is_term(before or above, "labels", "name")


def _is_a_town_with_its_region(resume: Resume, pieces: list[Span]) -> bool:
    return (
        len(pieces) > 1
        and resume.text[pieces[0].end] == ","
        and resume.is_only(pieces[0], Tag.PLACE)
        and resume.is_only(pieces[1], Tag.REGION)
    )


def _opening(resume: Resume, span: Span) -> tuple[Span | None, bool]:
    """Where a name would stand in a line, and whether a label before it says that it is one."""
    prefix = _prefix().match(resume.text, *span)
    labelled = bool(prefix and is_term(prefix[0], "labels", "name"))
    start = prefix.end() if prefix and (labelled or not has_cjk(prefix[0])) else span.start
    words = resume.words(Span(start, span.end))
    # A headline may follow on the same line, in smaller type.
    later = (word for word in words[2:] if resume.text[word.start - 1] == " ")
    smaller = (word.start for word in later if word.style.size < 0.8 * words[1].style.size)
    pieces = resume.split(Span(start, next(smaller, span.end)), _SEPARATOR)
    if (
        len(pieces) == 2
        and _SURNAME_FIRST.fullmatch(resume.text, pieces[0].start, pieces[1].end)
        and not resume.terms(pieces[1], Tag.DEGREE, Tag.PLACE, Tag.TITLE)
    ):
        pieces = [Span(pieces[0].start, pieces[1].end)]
    elif not labelled and _is_a_town_with_its_region(resume, pieces):
        return None, False  # a line of contact details may stand above the name
    return next(
        (p for p in pieces if not is_term(resume.quote(p), "words", "document_titles")), None
    ), labelled


def _depths(rows: list[Row], letter: int) -> Iterator[int]:
    """Rows from the top of the column. After a letter, the count starts again below its closing words."""
    seen: Counter[int] = Counter()
    for index, row in enumerate(rows):
        if index < letter:
            yield _OPENING_ROWS + index
        else:
            yield seen[row[0].line.column]
            seen[row[0].line.column] += 1


def _candidates(resume: Resume) -> Iterator[_Candidate]:
    rows = [row for row in resume.rows if (row[0].line.page or 1) <= 2]
    blocks = [block for row in rows for block in row]
    after = dict(pairwise(blocks))
    largest = max((block.look.size for block in blocks if (block.line.page or 1) == 1), default=0)
    heading_looks = {block.look for block in blocks if named_topics(block.text)}
    letter = letter_rows(resume)
    closing = [squeeze(row[0].text) for row in rows[letter : letter + _OPENING_ROWS]]
    taken = 0
    for index, (row, depth) in enumerate(zip(rows, _depths(rows, letter), strict=True)):
        for block in row if depth < _LAST_ROW else []:
            continued = block in after and _continues(resume, block, after[block])
            span, labelled = _opening(
                resume, Span(block.span.start, after[block].span.end) if continued else block.span
            )
            if span is None or span.start < taken:
                continue
            labelled = labelled or _follows_label(resume, rows, index, block)
            size = resume.look(span).size
            large = size > resume.body_look.size
            # A letter is signed with the name that the resume then opens with.
            signed = bool(letter) and depth < _OPENING_ROWS and closing.count(squeeze(resume.quote(span))) > 1
            if depth > 2 and large and block.look in heading_looks and not labelled:
                continue
            prominent = labelled or signed or (index == 0 and not letter) or (large and size >= largest)
            if _is_name_like(resume, span, prominent=prominent):
                taken = span.end
                yield _Candidate(span, size + 0.4 * block.look.bold, depth, labelled or signed)


def _spelled_in_addresses(resume: Resume, candidates: list[Span]) -> Span | None:
    """People build their email address and profile links from their name."""
    email = EMAIL.search(resume.text)
    handles = [email[0].partition("@")[0]] if email else []
    handles += [match[0].rstrip("/").rpartition("/")[2] for match in LINK.finditer(resume.text)][:3]
    letters = squeeze(" ".join(handles))

    def overlap(span: Span) -> int:
        words = map(squeeze, re.split(r"[\s-]", resume.quote(span)))
        return sum(len(word) for word in words if len(word) >= 3 and word in letters)

    best = max(candidates, key=overlap, default=None)
    return best if best and overlap(best) >= max(4, 0.3 * len(resume.quote(best))) else None


def _on_first_page(resume: Resume, span: Span) -> bool:
    return resume.document.lines_of(span)[0].page in (None, 1)


def read_name(resume: Resume) -> Span | None:
    """The largest type, the top of the page, and the label or the words of the email address."""
    found = list(_candidates(resume))
    if not found:
        return None
    largest = max(found, key=lambda c: (c.size, -c.depth))
    clearly_largest = largest.size >= 1.3 * resume.body_look.size
    labelled = next((c for c in found if c.labelled and (c.depth < 10 or not clearly_largest)), None)
    near = [c for c in found if c.depth < _OPENING_ROWS or c is labelled]
    spelled = _spelled_in_addresses(
        resume, [c.span for c in [largest, *near] if len(resume.quote(c.span).split()) <= 4]
    )
    if largest.depth and resume.terms(largest.span, Tag.TITLE) and found[0].depth < largest.depth:
        largest, clearly_largest = found[0], False  # "MASTER BAKER" under a smaller name is a trade
    stands_out = largest.size > resume.body_look.size + 0.3 or resume.quote(largest.span).isupper()
    # Bold or capitals alone also mark employers, so they count only at the top.
    styled = (clearly_largest or (stands_out and largest.depth < _OPENING_ROWS)) and labelled in (
        None,
        largest,
    )
    top = max(
        near,
        key=lambda c: (
            c is labelled,
            c is largest and styled and _on_first_page(resume, c.span),
            c.span == spelled,
            -c.depth,
        ),
        default=None,
    )
    return top.span if top else None
