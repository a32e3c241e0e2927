"""Prepares the text that a model is shown: masks it, shortens it, and splits it to fit the context."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from extraction.claims import Entry, Reading, Topic
from extraction.dates import find_periods
from extraction.document import Document, Line, Span
from extraction.llm.identity import find_identity
from extraction.sections import Sections
from extraction.vocabulary import squeeze, terms

MASK = "[…]"
_MASKED = "\0"  # stands in for each masked character, so that offsets hold; documents never contain it
_LISTS = (Topic.SKILLS, Topic.LANGUAGES, Topic.CERTIFICATIONS, Topic.AWARDS)
# Sizes are bytes, since a Chinese character says about as much as three letters.
_PROSE = 90  # from which a paragraph is prose
_PROSE_KEPT = 40
_LONGEST_HEADING = 250
_LONGEST_ITEM = 22  # on average, between the commas of a list
_OVERLAP = 4  # rows repeated after a split that may have gone through an entry


@dataclass(frozen=True, slots=True)
class Part:
    text: str
    line: int  # the index of its middle line in the document


@dataclass(frozen=True, slots=True)
class _Row:
    text: str
    span: Span
    opens: bool = False  # an entry or a section starts here
    heading: bool = False


def excerpt(
    document: Document, readings: Sequence[Reading], tokens: int, scope: Sequence[Entry] = ()
) -> list[Part]:
    """Parts of at most `tokens` each. None at all when nothing but identity is left.

    With a `scope`, they hold only those entries and the headings above them.
    """
    everything = _rows(document, readings, longest=tokens // 8)
    parts: list[list[_Row]] = []
    rows: list[_Row] = []
    heading: list[_Row] = []
    size = 0
    for row in _within(everything, scope) if scope else everything:
        size += estimate_tokens(row.text)
        if size > tokens and rows:
            cut = max((i for i, old in enumerate([*rows, row]) if old.opens and 2 * i > len(rows)), default=0)
            parts.append(rows[:cut] or rows)
            heading = [old for old in (*heading, *parts[-1]) if old.heading][-1:]
            carried = rows[cut:] if cut else rows[-_OVERLAP:]
            # The heading comes again, since it tells a job from a project.
            rows = carried if [*carried, row][0].heading else [*heading, *carried]
            size = sum(estimate_tokens(kept.text) for kept in (*rows, row))
        rows.append(row)
    parts += [rows] if rows else []
    return [
        Part("\n".join(row.text for row in part), document.line_index(part[len(part) // 2].span.start))
        for part in parts
    ]


def estimate_tokens(text: str) -> int:
    """On the high side for common tokenisers, which spend more on scripts that need more bytes."""
    return len(text.encode()) // 3 + sum(not character.isascii() for character in text) // 3 + 1


def _rows(document: Document, readings: Sequence[Reading], longest: int) -> Iterator[_Row]:
    sections = Sections(readings)
    characters = list(document.text)
    for span in find_identity(document, readings):
        characters[span.start : span.end] = _MASKED * (span.end - span.start)
    masked = "".join(characters)
    # A section's span starts after its heading.
    bodies = (section.span.start for reading in readings for section in reading.sections)
    above = (document.lines[document.line_index(start - 1)].start for start in bodies)
    headings = {start for start in above if sections.topic_at(start) is None}
    openings = headings | {entry.span.start for reading in readings for entry in reading.entries}

    for lines in _paragraphs(lines_to_send(document, sections)):
        start = lines[0].start
        separated = (("\t" if line.beside else " ") + masked[line.start : line.end] for line in lines)
        text = "".join(separated).strip()
        if not any(character.isalnum() for character in text):
            continue
        # One mask whatever the length, so that what is sent doesn't depend on what was masked.
        text = re.sub(rf"{_MASKED}[{_MASKED} ]*(?<! )", MASK, text)
        text = re.sub(r"(?i)<(?=/?\s*resume)", "‹", text)
        if sections.topic_at(start) not in _LISTS and _is_prose(text, lines[0].bullet):
            text = text.encode()[:_PROSE_KEPT].decode(errors="ignore").rsplit(" ", 1)[0] + "…"
        text = "- " * lines[0].bullet + text
        first, *rest = re.findall(rf".{{1,{longest}}}(?:\s|$)|.{{1,{longest}}}", text)
        span = Span(start, lines[-1].end)
        yield _Row(first.strip(), span, start in openings, start in headings)
        yield from (_Row(piece.strip(), span) for piece in rest)


def _within(rows: Iterator[_Row], scope: Sequence[Entry]) -> Iterator[_Row]:
    spans = [span for entry in scope for span in (entry.span, *entry.shared)]
    heading: list[_Row] = []
    for row in rows:
        if row.heading:
            heading = [row]
        elif any(span.overlaps(row.span) for span in spans):
            yield from (*heading, row)
            heading = []


def lines_to_send(document: Document, sections: Sections) -> Iterator[Line]:
    """All but contact details, referees and publications, which name people in unforeseen ways."""
    headings = {squeeze(term): topic for topic in Topic for term in terms("headings", topic)}
    # Stands in for spaCy's sections where it has none.
    last_heading: Topic | None = None
    withheld: list[Line] = []
    for line in document.lines:
        known = sections.topic_at(line.start) or sections.topic_at(line.end + 1)  # a heading is in none
        last_heading = headings.get(squeeze(document.quote(line.span)), last_heading)
        topic = known or last_heading or Topic.CONTACT
        if line.furniture or topic is Topic.REFERENCES:
            continue
        if topic in (Topic.CONTACT, Topic.PUBLICATIONS):
            withheld.append(line)
        else:
            yield from _after_missed_heading(document, withheld)
            withheld = []
            yield line
    yield from _after_missed_heading(document, withheld)


def _after_missed_heading(document: Document, lines: list[Line]) -> list[Line]:
    """A range of dates among withheld lines means that a heading was missed, or that there is none."""
    for index, line in enumerate(lines):
        if any(period.last for period in find_periods(document.quote(line.span))):
            return lines[max(index - 3, 0) :]
    return []


def _paragraphs(lines: Iterator[Line]) -> Iterator[list[Line]]:
    paragraph: list[Line] = []
    for line in lines:
        if paragraph and not (line.wrapped or line.beside):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield paragraph


def _is_prose(text: str, bullet: bool) -> bool:
    """A description of the work. No fact that a model is asked for lies there, and it is most of a resume."""
    size = len(text.encode())
    if size < _PROSE or "\t" in text or next(find_periods(text), None):
        return False
    # A long line that is neither a list item nor a sentence may be a title and its employer.
    if not (bullet or text.endswith((".", "。", "!")) or size > _LONGEST_HEADING):
        return False
    return size > _LONGEST_ITEM * len(re.split(r"[,;|•·、]", text))
