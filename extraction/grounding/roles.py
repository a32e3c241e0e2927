"""Whether text that a model quoted can play the role that the model gave it.

Being in the resume is not enough: weak models offer a sentence as a job title and a word of prose as
a listed skill.
"""

import re

from extraction.claims import Kind, Topic
from extraction.dates import date_value, find_dates, find_periods
from extraction.document import Document, Span
from extraction.sections import Sections
from extraction.skills import canonical_skill

_LONGEST = {Kind.SKILL: 70, Kind.LANGUAGE: 30, Kind.JOB_TITLE: 100, Kind.PUBLICATION: 400}
_LONGEST_OTHERWISE = 150
_CONTEXT = 40  # characters around a quote that its date or range may take up
_WRAPS, _REACH = 8, 400  # lines and characters to follow a paragraph for, each way
_PROSE = 70  # characters from which a list item, or a line with a full stop, is no heading
_HOME = {
    Kind.SKILL: Topic.SKILLS,
    Kind.LANGUAGE: Topic.LANGUAGES,
    Kind.CERTIFICATION: Topic.CERTIFICATIONS,
    Kind.AWARD: Topic.AWARDS,
    Kind.PROJECT: Topic.PROJECTS,
    Kind.PUBLICATION: Topic.PUBLICATIONS,
}
_NO_ENTRIES = (Topic.REFERENCES, Topic.PROJECTS, Topic.VOLUNTEERING, Topic.PUBLICATIONS)
_NARRATIVE = (Topic.JOBS, Topic.EDUCATION, Topic.PROJECTS, Topic.VOLUNTEERING, Topic.SUMMARY)
_BEFORE_ITEM = re.compile(r"(^|[\n\t,;:|/•·、。(]|\b(and|und|et|y|e|и)|&) *$")
_RUNS_ON = re.compile(r"\w \w+ $")
_AFTER_ITEM = re.compile(r" *($|[\n\t,;:|/•·、。().&]|[-–—] |(and|und|et|y|e|и)\b)")


def fitting_span(
    document: Document, sections: Sections, kind: Kind, span: Span, *, is_known: bool = False
) -> Span | None:
    """The span, widened or narrowed to one whole date where the kind asks for it; None if it is unfit.

    `is_known` says that another reader found such a fact on these words.
    """
    if span.end - span.start > _LONGEST.get(kind, _LONGEST_OTHERWISE):
        return None
    topic = sections.topic_at(span.start)
    if kind.entry_type and topic in _NO_ENTRIES and not is_known:
        return None
    if kind.is_date:
        return _whole_date(document, kind, span)
    if kind.entry_type:
        return None if not is_known and _inside_prose(document, span) else span
    if kind is Kind.LANGUAGE and topic is not Topic.LANGUAGES and canonical_skill(document.quote(span)):
        return None  # a programming language
    if kind not in _HOME or topic is _HOME[kind] or is_known:
        return span
    # Where there is a skills list, a technology named under a job is a mention.
    if topic is Topic.REFERENCES or (
        kind is Kind.SKILL and topic in _NARRATIVE and sections.has(Topic.SKILLS)
    ):
        return None
    return span if _is_item(document.text, span) else None


def is_at_home(sections: Sections, kind: Kind, span: Span) -> bool:
    home = Topic.JOBS if kind.startswith("job.") else Topic.EDUCATION if kind.entry_type else _HOME.get(kind)
    return home is not None and sections.topic_at(span.start) is home


def _whole_date(document: Document, kind: Kind, span: Span) -> Span | None:
    """ "2019" in "June 2019" is the whole date; a quoted range is the end of it that the kind names."""
    origin = max(span.start - _CONTEXT, 0)
    text = document.text[origin : span.end + _CONTEXT]
    in_periods = [date for period in find_periods(text) for date in (period.first, period.last) if date]
    local = Span(span.start - origin, span.end - origin)
    dates = [date for date in in_periods if date.span.overlaps(local)]
    dates = dates or [date for date in find_dates(text) if date.span.overlaps(local)]
    if not dates:
        return None
    date = dates[0 if kind.endswith(".start") else -1]
    # A form that has the year and the month in cells of their own says more than the year.
    if len(dates) == 1 and date_value(document.quote(span)) not in (None, date.value, date.value[:4]):
        return span
    return Span(origin + date.span.start, origin + date.span.end)


def _is_item(text: str, span: Span) -> bool:
    before = text[max(span.start - 8, 0) : span.start]
    return bool(_BEFORE_ITEM.search(before) and _AFTER_ITEM.match(text, span.end))


def _inside_prose(document: Document, span: Span) -> bool:
    lines = document.lines
    first = last = own = document.line_index(span.start)
    while first > max(own - _WRAPS, 0) and lines[first].wrapped:
        first -= 1
    while last + 1 < min(own + _WRAPS, len(lines)) and lines[last + 1].wrapped:
        last += 1
    text = document.text[
        max(lines[first].start, span.start - _REACH) : min(lines[last].end, span.end + _REACH)
    ]
    # However short the line, a field does not run on from the words before it: "Reported to the Director."
    runs_on = _RUNS_ON.search(document.text, lines[own].start, span.start) is not None
    is_sentence = (len(text) > _PROSE or runs_on) and (lines[first].bullet or text.endswith((".", "!", "。")))
    # With a date in it, it may be a whole job told in one line.
    return is_sentence and not any(find_periods(text))
