"""Forms such as the 履歴書, which give one row for joining and another for leaving."""

import re
from dataclasses import dataclass

from extraction.claims import EntryType
from extraction.dates import date_value
from extraction.document import Span
from extraction.nlp.entries.fields import Head, choose_fields
from extraction.nlp.entries.phrases import phrases_in
from extraction.nlp.entries.read import FoundEntry, found_in
from extraction.nlp.entries.rows import EntryRow
from extraction.nlp.resume import Resume, Row, pattern_of, span_of, words_pattern
from extraction.nlp.sections.split import Section
from extraction.vocabulary import is_term, squeeze

_YEAR = r"(?:\D{1,2} ?)?(?:\d[\dXx]*|元) ?"
_DATE_CELLS = re.compile(rf"{_YEAR}年?\s+\d\d? ?月?(?=\s)|{_YEAR}年 ?\d\d? ?月|\d{{4}}[./]\d\d?")


@dataclass
class _Event:
    row: Row
    date: Span | None
    subject: Span  # what was joined or left
    joined: bool
    left: bool
    present: Span | None


def date_cells(resume: Resume, row: Row) -> Span | None:
    """The year and month at the start of a form's row, whether or not they have units."""
    match = _DATE_CELLS.match(resume.text, *span_of([row]))
    return Span(*match.span()) if match else None


def is_form(resume: Resume, section: Section) -> bool:
    rows = [
        r for r in section.rows if date_cells(resume, r) and not any(p.last for b in r for p in b.periods)
    ]
    return any(pattern_of("{}", "joined", "left").search(resume.text, *span_of([row])) for row in rows)


def _event(resume: Resume, row: Row) -> _Event:
    date = date_cells(resume, row)
    text = Span(date.end if date else row[0].span.start, row[-1].span.end)
    joined, left, reason = (
        pattern_of("{}", key).search(resume.text, *text) for key in ("joined", "left", "reason")
    )
    present = re.compile(words_pattern("dates", "present")).search(resume.text, *text)
    # The role may follow the word for joining, as in "入社 営業部", so only the others end the subject.
    end = min((match.start() for match in (left, present, reason) if match), default=text.end)
    return _Event(
        row,
        date if date and date_value(resume.quote(date)) else None,
        resume.trimmed(Span(text.start, end)),
        bool(joined),
        bool(left),
        Span(*present.span()) if present else None,
    )


def _opened(resume: Resume, event: _Event) -> FoundEntry:
    studies = bool(pattern_of("{}", "studied").search(resume.text, *span_of([event.row])))
    verbs = pattern_of("[にへ]?{}|として.*|に配属", "joined")
    phrases = phrases_in(resume, event.row[-1], resume.split(event.subject, verbs), studies=studies)
    head = Head([EntryRow(event.row, phrases, [], is_head=True)])
    choose_fields([head], studies=studies)
    found = found_in(resume, head, EntryType.EDUCATION if studies else EntryType.JOB)
    if not studies:
        found.role = head.role.span if head.role and head.role.role else None
    if event.joined and not found.org and phrases:
        # What someone joins is an organisation, even if its name has no word that says so.
        found.org = phrases[0].span
        found.role = None if found.role == found.org else found.role
    if event.left and not event.joined:
        found.end = event.date
    else:
        found.start, found.end = event.date, event.present
    return found


def _closes(resume: Resume, event: _Event, entry: FoundEntry) -> bool:
    subject = resume.quote(event.subject)
    same = not squeeze(subject) or is_term(subject, "words", "same")
    named = entry.org is not None and squeeze(resume.quote(entry.org)) in squeeze(subject)
    return not event.joined and bool(event.left or event.present) and (same or named)


def read_events(resume: Resume, section: Section) -> list[FoundEntry]:
    entries: list[FoundEntry] = []
    unclosed: FoundEntry | None = None
    for event in (_event(resume, row) for row in section.rows):
        if unclosed and _closes(resume, event, unclosed):
            unclosed.end = event.present or event.date
            unclosed.span = Span(unclosed.span.start, event.row[-1].span.end)
            unclosed = None
        elif date_cells(resume, event.row) and not is_term(resume.quote(event.subject), "words", "same"):
            found = _opened(resume, event)
            if found.org and (event.joined or event.left or found.role):
                entries.append(found)
                unclosed = None if found.end or event.left else found
    return entries
