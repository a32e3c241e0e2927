"""Points out text that looks like a job or a degree but gave no fact."""

from collections import Counter
from collections.abc import Iterator, Sequence

from extraction.claims import Topic
from extraction.dates import Period, find_periods
from extraction.document import Document, Line, Notice, Span
from extraction.facts import Fact
from extraction.sections import Sections
from extraction.span_index import SpanIndex

_LOOKS_LIKE = {Topic.JOBS: "a job", Topic.EDUCATION: "education"}
_SHORT_LINE = 60


def unread_entries(document: Document, sections: Sections, facts: Sequence[Fact]) -> Iterator[Notice]:
    read = SpanIndex((fact.span, fact) for fact in facts)
    # The dates beside an employer of several roles only sum up the roles' own.
    employers = Counter(fact.span for fact in facts if fact.kind.entry_type)
    shared = {document.line_index(span.start) for span, uses in employers.items() if uses > 1}
    for index, line in enumerate(document.lines):
        # Either reader's word is enough, so that a job which the other ruled out is still pointed at.
        topic = next((topic for topic in sections.topics_at(line.start) if topic in _LOOKS_LIKE), None)
        if topic is None or line.furniture or index - line.beside in shared:
            continue
        text = document.quote(line.span)
        for period in find_periods(text):
            span = Span(line.start + period.span.start, line.start + period.span.end)
            if _dates_an_entry(period, text, line) and not read.overlapping(span):
                message = f"This looks like {_LOOKS_LIKE[topic]}, but its dates gave no fact."
                yield Notice("unread-entry", message, _row(document, index))
                break


def _dates_an_entry(period: Period, text: str, line: Line) -> bool:
    """Sentences about the work have dates too, but seldom in brackets or alone on a short line."""
    start, end = period.span
    bracketed = text[:start].endswith("(") and text[end:].startswith(")")
    is_range = period.last is not None or period.open_ended
    if line.bullet or line.wrapped:
        return is_range and (bracketed or len(text) <= _SHORT_LINE)
    return is_range or bracketed


def _row(document: Document, index: int) -> Span:
    first = last = index
    while first and document.lines[first].beside:
        first -= 1
    while last + 1 < len(document.lines) and document.lines[last + 1].beside:
        last += 1
    return Span(document.lines[first].start, document.lines[last].end)
