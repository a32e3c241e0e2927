"""Forms such as the 履歴書, which give one row for joining and another for leaving."""

import re
from dataclasses import dataclass
from functools import cache

from extraction.claims import EntryType, Topic
from extraction.dates import date_value
from extraction.document import Span
from extraction.nlp.cues import Cue
from extraction.nlp.entries import Found
from extraction.nlp.fields import Head, assign, org_span, role_span
from extraction.nlp.phrases import phrases_of
from extraction.nlp.resume import Resume, Row, span_of, words_pattern
from extraction.nlp.chapters import Chapter
from extraction.nlp.segments import Tier
from extraction.nlp.terms import Tag
from extraction.vocabulary import squeeze

_DATE_CELLS = re.compile(
    r"(?:\D{1,2} ?)?(?:\d[\dXx]*|元) ?年?\s+\d\d? ?月?(?=\s)|(?:\D{1,2} ?)?(?:\d+|元) ?年 ?\d\d? ?月|\d{4}[./]\d\d?"
)


@dataclass
class _Event:
    row: Row
    date: Span | None
    text: Span  # what stands between the date and the word for the event
    joined: bool
    left: bool
    present: Span | None


@cache
def _words(table: str, *keys: str) -> re.Pattern[str]:
    return re.compile(words_pattern(table, *keys))


def date_cells(resume: Resume, row: Row) -> Span | None:
    """The year and month at the start of a form's row, whether or not they have units."""
    match = _DATE_CELLS.match(resume.text, *span_of([row]))
    return Span(*match.span()) if match else None


def _event(resume: Resume, row: Row) -> _Event:
    whole, date = span_of([row]), date_cells(resume, row)
    start = date.end if date else whole.start
    joined, left, present = (
        _words(*key).search(resume.text, start, whole.end)
        for key in (("words", "joined"), ("words", "left"), ("dates", "present"))
    )
    reason = _words("words", "reason", "closing").search(resume.text, start, whole.end)
    end = min((match.start() for match in (joined, left, present, reason) if match), default=whole.end)
    if joined and not left and not present and joined.end() < whole.end:
        end = whole.end  # the role may follow: "入社 営業部"
    readable = date if date and date_value(resume.quote(date)) else None
    return _Event(
        row,
        readable,
        resume.trimmed(Span(start, end)),
        bool(joined),
        bool(left),
        Span(*present.span()) if present else None,
    )


def is_form(resume: Resume, chapter: Chapter) -> bool:
    rows = [
        row
        for row in chapter.rows
        if date_cells(resume, row) and not any(p.last for b in row for p in b.periods)
    ]
    return any(_words("words", "joined", "left").search(resume.quote(span_of([row]))) for row in rows) or (
        len(rows) == len(chapter.rows) and all(len(row) > 2 for row in rows)
    )


def _open(resume: Resume, event: _Event, type: EntryType, cue: Cue) -> Found:
    studies = type is EntryType.EDUCATION
    pieces = resume.split(
        event.text, re.compile(rf"[にへ]?{words_pattern('words', 'joined')}|として.*|に配属")
    )
    phrases = phrases_of(resume, event.row[-1], studies=studies, spans=pieces)
    head = Head([Tier(event.row, phrases, [], is_head=True)])
    assign([head], Cue.VOCABULARY, studies=studies)
    if cue is Cue.GEOMETRY and (candidates := head.candidates()):
        # The form's own order: the school or employer, then the faculty or role.
        head.org = candidates[0]
        head.role = head.role if head.role is not head.org else None
    if head.role and not head.role.role and not studies:
        head.role = None
    found = Found(type, span_of([event.row]), org_span(resume, head, studies=studies))
    found.role = role_span(resume, head, studies=studies)
    if head.role and not studies:
        found.role = head.role.span
    return found


def _type_of(resume: Resume, event: _Event, chapter: Chapter, cue: Cue) -> EntryType:
    studied = re.search("[入退中]学|卒業|修了|中退", resume.quote(span_of([event.row]))) is not None
    if cue is Cue.GEOMETRY and chapter.topics == (Topic.EDUCATION,):
        return EntryType.EDUCATION
    return (
        EntryType.EDUCATION
        if studied
        or (
            not event.joined
            and not event.left
            and resume.terms(event.text, Tag.SCHOOL)
            and Topic.EDUCATION in chapter.topics
        )
        else EntryType.JOB
    )


def read_events(resume: Resume, chapter: Chapter, cue: Cue) -> list[Found]:
    entries: list[Found] = []
    unclosed: Found | None = None
    for row in chapter.rows:
        event = _event(resume, row)
        name = squeeze(
            _words("words", "same").sub("", resume.quote(event.text), count=1)
            if event.text.end - event.text.start < 4
            else resume.quote(event.text)
        )
        type = _type_of(resume, event, chapter, cue)
        if unclosed and not event.joined and (event.left or event.present):
            same = not name or (unclosed.org is not None and squeeze(resume.quote(unclosed.org)) in name)
            if same or (
                cue is Cue.GEOMETRY
                and unclosed.type is type
                and unclosed.org
                and squeeze(resume.quote(unclosed.org))[:4] == name[:4]
            ):
                unclosed.end = event.present or event.date
                unclosed.span = Span(unclosed.span.start, row[-1].span.end)
                unclosed = None
                continue
        if not name or not date_cells(resume, row):
            continue
        found = _open(resume, event, type, cue)
        if not found.org or not (
            event.joined or event.left or found.role or resume.terms(found.org, Tag.LEGAL_FORM)
        ):
            continue
        if event.left and not event.joined:
            found.end = event.date
        else:
            found.start, found.end = event.date, event.present
        entries.append(found)
        unclosed = None if found.end or event.left else found
    return entries
