"""The applicant's name. No list of names is used, so that names from every culture are read alike."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from extraction.document import Span
from extraction.headings import hinted_topics, named_topics
from extraction.nlp.cues import Cue
from extraction.nlp.patterns import EMAIL, LINK
from extraction.nlp.resume import Resume, Row, has_cjk, span_of, words_pattern
from extraction.nlp.terms import Tag
from extraction.vocabulary import fold, squeeze, terms

_SEPARATOR = re.compile(r"\s?[|•·,(]\s?|\s[-–—/]\s|:\s?")
_SHAPE = re.compile(
    r"(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0dff])(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0dff .'’‘\"“”・-])*"
)
_OPENING_ROWS = 6


@cache
def _not_a_name() -> re.Pattern[str]:
    labels = words_pattern("labels", "name", "phone", "location", "personal", "not_phone")
    return re.compile(rf"{labels}|{words_pattern('words', 'document_titles')}", re.I)


def _is_name_like(resume: Resume, span: Span, *, prominent: bool) -> bool:
    text = resume.quote(span)
    words = text.split()
    if (
        not _SHAPE.fullmatch(text)
        or not 2 <= len(text) <= 50
        or len(words) > 6
        or named_topics(text)
        or LINK.fullmatch(text)
    ):
        return False
    if (
        _not_a_name().fullmatch(text)
        or _not_a_name().fullmatch(squeeze(text))
        or (has_cjk(text) and len(squeeze(text)) > 10)
    ):
        return False
    if not prominent and (sum(word.islower() for word in words) > len(words) / 2 or hinted_topics(text)):
        return False
    # Baker and Cook are surnames too, but not in small type or after "Senior".
    trades = resume.terms(span, Tag.TITLE, Tag.RANK, Tag.LEGAL_FORM, Tag.ORGANISATION, Tag.SCHOOL, Tag.SKILL)
    if prominent:
        return len(trades) < 2 and not resume.is_only(span, Tag.TITLE)
    return not trades and not resume.is_only(span, Tag.PLACE, Tag.LANGUAGE, Tag.LEVEL)


def _whole(resume: Resume, rows: list[Row], index: int, position: int) -> Span:
    """A name may be set in several cells of a form, or on two lines of large type."""
    row = rows[index]
    block = last = row[position]
    large = block.look.size > 1.35 * resume.body_look.size
    for other in row[position + 1 :]:
        if (
            other.look.size != block.look.size
            or not (large or has_cjk(block.text))
            or not _SHAPE.fullmatch(other.text)
            or len(other.text.split()) > 1
            or _not_a_name().fullmatch(other.text)
        ):
            break
        last = other
    below = rows[index + 1][0] if index + 1 < len(rows) and last is row[-1] else None
    if (
        below
        and large
        and below.look.size == block.look.size
        and len(block.text.split()) <= 2
        and _is_name_like(resume, below.span, prominent=False)
    ):
        last = below
    return Span(block.span.start, last.span.end)


def _candidates(resume: Resume) -> Iterator[tuple[Span, float, int]]:
    """Each with its type size and its row's position in its column."""
    seen: Counter[int] = Counter()
    pages = [row[0].line.page or 1 for row in resume.rows]
    largest = max(
        (block.look.size for row, page in zip(resume.rows, pages, strict=True) for block in row if page == 1),
        default=0,
    )
    for index, row in enumerate(resume.rows):
        depth = seen[row[0].line.column]
        seen[row[0].line.column] += 1
        if pages[index] > 2 or depth > 40:
            continue
        for position, block in enumerate(row):
            pieces = resume.split(_whole(resume, resume.rows, index, position), _SEPARATOR)
            titled = re.compile(
                rf"{words_pattern('words', 'document_titles')}(?: {words_pattern('words', 'of')})?\s(?=\w+\s\w)",
                re.I,
            )
            for piece in pieces[:2]:
                if (prefix := titled.match(resume.text, *piece)) and not has_cjk(prefix[0]):
                    piece = Span(prefix.end(), piece.end)
                size = resume.look(piece).size
                prominent = (size >= largest and size > resume.body_look.size) or index == 0
                if _is_name_like(resume, piece, prominent=prominent):
                    yield piece, size + 0.4 * block.look.bold, depth
                    break
                if not _not_a_name().fullmatch(resume.quote(piece)):
                    break


def _labelled(resume: Resume, candidates: list[Span]) -> Span | None:
    for index, row in enumerate(resume.rows[:40]):
        whole = span_of([row])
        for span in candidates:
            on_row = whole.covers(span) and span.start > whole.start
            below = index + 1 < len(resume.rows) and resume.rows[index + 1][0].span.start == span.start
            before = resume.text[whole.start : span.start]
            if (on_row or below) and squeeze(before) in _name_labels():
                return span
    return None


@cache
def _name_labels() -> frozenset[str]:
    return frozenset(map(squeeze, terms("labels", "name")))


def _spelled_in_addresses(resume: Resume, candidates: list[Span]) -> Span | None:
    """People build their email address and profile links from their name."""
    email = EMAIL.search(resume.text)
    handles = [email[0].partition("@")[0]] if email else []
    handles += [match[0].rstrip("/").rpartition("/")[2] for match in LINK.finditer(resume.text)][:3]
    letters = squeeze(" ".join(handles))

    def overlap(span: Span) -> int:
        words = [squeeze(word) for word in re.split(r"[\s-]", fold(resume.quote(span)))]
        return sum(len(word) for word in words if len(word) >= 3 and word in letters)

    best = max(candidates, key=overlap, default=None)
    return best if best and overlap(best) >= 4 else None


def read_names(resume: Resume) -> dict[Cue, Span]:
    found = list(_candidates(resume))
    spans = [span for span, _, _ in found]
    if not found:
        return {}
    labelled = _labelled(resume, spans)
    largest, size, _ = max(found, key=lambda candidate: (candidate[1], -candidate[2]))
    stands_out = size > resume.body_look.size + 0.3 or resume.quote(largest).isupper()
    opening = [(span, depth) for span, _, depth in found if depth < _OPENING_ROWS]
    # The first line of the page; of several columns, the one that starts with the largest type.
    top = max(opening, key=lambda c: (c[0] == labelled, c[0] == largest and stands_out, -c[1]), default=None)
    near = [span for span, _, depth in found if depth < _OPENING_ROWS or span == largest]
    spelled = _spelled_in_addresses(resume, sorted(near, key=lambda span: span != largest))
    picks = {
        Cue.STYLE: largest if stands_out else None,
        Cue.GEOMETRY: top and top[0],
        Cue.VOCABULARY: labelled or spelled,
    }
    if labelled and picks[Cue.STYLE] != labelled and size < 1.3 * resume.body_look.size:
        picks[Cue.STYLE] = None
    return {cue: span for cue, span in picks.items() if span}
