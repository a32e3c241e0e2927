"""Covers who a resume is about. It starts from what is kept from a model, and errs towards covering."""

import re
from collections.abc import Iterable, Iterator, Sequence

from extraction.claims import Kind, Reading, Topic
from extraction.dates import find_dates
from extraction.document import Document, Line, Span
from extraction.llm.excerpt import lines_to_send
from extraction.llm.identity import find_contacts, find_identity, likely_names, name_pattern
from extraction.reading.contents.notices import LETTER, NOT_A_RESUME, SEVERAL_PEOPLE
from extraction.sections import Sections
from extraction.skills import canonical_skill
from extraction.vocabulary import CJK

# Raise it when the same resume would be covered differently. Stored masks are then made again.
VERSION = 1
BLOCK = "█"  # one for each covered character, so that offsets hold
IDENTITY = (Kind.NAME, Kind.EMAIL, Kind.PHONE, Kind.LOCATION, Kind.LINK)

_PROSE = 60  # bytes, from which a paragraph among the contact details is a summary
_SIGNATURE = 4  # lines at the end of a letter, and words in each
_LETTERS = re.compile(r"[^\W\d_]+")
_IN_A_WORD = re.compile(rf"[^\W{CJK}]")


def find_covered(document: Document, readings: Sequence[Reading], names: Sequence[str] = ()) -> list[Span]:
    """In order, and apart. `names` are surely the person's: verified in any of their files, or typed."""
    text = document.text
    if any(notice.code in (NOT_A_RESUME, SEVERAL_PEOPLE) for notice in document.notices):
        # In a passport's scan or an agency's bundle, no reader knows where the names are.
        return _joined(text, (line.span for line in document.lines))
    named = [span for name in (*names, *_signatures(document)) for span in _places(text, name)]
    return _joined(text, [*find_identity(document, readings), *_withheld(document, readings), *named])


def names_in(document: Document, readings: Sequence[Reading]) -> list[str]:
    """Every name that a reader took for the person's, however unsure."""
    claimed = [claim.quote for reading in readings for claim in reading.claims if claim.kind is Kind.NAME]
    return list(dict.fromkeys(claimed or map(document.quote, likely_names(document))))


def cover(text: str, spans: Iterable[Span]) -> str:
    """Line breaks and tabs stay, since the layout hangs on them."""
    characters = list(text)
    for start, end in spans:
        characters[start:end] = re.sub(r"[^\n\t]", BLOCK, text[start:end])
    return "".join(characters)


def cover_free_text(text: str, names: Iterable[str]) -> str:
    """For a note or a message: these names or any part of one, email and web addresses, and phone numbers."""
    named = (Span(*match.span()) for name in names for match in name_pattern(_parts(name)).finditer(text))
    return cover(text, [*named, *find_contacts(text)])


def is_mostly_covered(text: str) -> bool:
    return text.count(BLOCK) > sum(map(str.isalnum, text))


def _parts(name: str) -> list[str]:
    return _LETTERS.findall(name)


def _signatures(document: Document) -> Iterator[str]:
    """The readers look for a name at the top, and a letter has it at the end."""
    if any(notice.code == LETTER for notice in document.notices):
        for line in document.lines[-_SIGNATURE:]:
            words = document.quote(line.span).split()
            is_plain = not any(find_contacts(" ".join(words)))
            if is_plain and 1 < len(words) <= _SIGNATURE and words[0][0].isupper() and words[-1][0].isupper():
                yield " ".join(words)


def _places(text: str, name: str) -> Iterator[Span]:
    """In an employer's name too, which a model is sent, since "Okafor Consulting" may be her own firm."""
    parts, dates = _parts(name), [date.span for date in find_dates(text)]
    for match in name_pattern(parts).finditer(text):
        span, words = Span(*match.span()), match[0]
        is_whole = len(parts) > 1 and len("".join(_parts(words))) >= len("".join(parts))
        # One word of a name may be a plain word, a skill or a month: will, Ruby, April.
        if is_whole or not (words.islower() or canonical_skill(words) or any(d.covers(span) for d in dates)):
            yield span


def _withheld(document: Document, readings: Sequence[Reading]) -> Iterator[Span]:
    """The lines that a model is not sent, apart from those that a reviewer needs."""
    sections = Sections(readings)
    sent = {line.start for line in lines_to_send(document, sections)}
    stated = [c.span for r in readings for c in r.claims if c.span and c.kind not in IDENTITY]
    for lines in _paragraphs(document):
        paragraph = Span(lines[0].start, lines[-1].end)
        topics = sections.topics_at(paragraph.start)
        if Topic.PUBLICATIONS in topics or any(map(paragraph.overlaps, stated)):
            continue
        if Topic.REFERENCES in topics or not _is_prose(document.quote(paragraph)):
            yield from (line.span for line in lines if line.start not in sent)


def _paragraphs(document: Document) -> Iterator[list[Line]]:
    paragraph: list[Line] = []
    for line in document.lines:
        if paragraph and not line.wrapped:
            yield paragraph
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield paragraph


def _is_prose(text: str) -> bool:
    return len(text.encode()) >= _PROSE and not any(find_contacts(text))


def _joined(text: str, spans: Iterable[Span]) -> list[Span]:
    """Widened to whole words, since the rest of a word may give it away."""
    joined: list[Span] = []
    for start, end in sorted(span for span in spans if span.start < span.end):
        while start and _IN_A_WORD.match(text, start) and _IN_A_WORD.match(text, start - 1):
            start -= 1
        while _IN_A_WORD.match(text, end - 1) and _IN_A_WORD.match(text, end):
            end += 1
        if joined and not text[joined[-1].end : start].strip(" "):
            before = joined.pop()
            start, end = min(start, before.start), max(end, before.end)
        joined.append(Span(start, end))
    return joined
