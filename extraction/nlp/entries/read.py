"""Reads the jobs or the degrees of a section."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from extraction.claims import EntryType, Kind
from extraction.dates import Period, date_value
from extraction.document import Span
from extraction.nlp.entries.boundaries import split_entries
from extraction.nlp.entries.cuts import goes_on
from extraction.nlp.entries.extents import degree_span, org_span, title_span
from extraction.nlp.entries.fields import Head, choose_fields
from extraction.nlp.entries.rows import entry_rows
from extraction.nlp.resume import Resume, Row, span_of
from extraction.nlp.terms import Tag
from extraction.vocabulary import squeeze

_KINDS = {
    EntryType.JOB: (Kind.JOB_EMPLOYER, Kind.JOB_TITLE, Kind.JOB_START, Kind.JOB_END),
    EntryType.EDUCATION: (
        Kind.EDUCATION_INSTITUTION,
        Kind.EDUCATION_DEGREE,
        Kind.EDUCATION_START,
        Kind.EDUCATION_END,
    ),
}


@dataclass
class FoundEntry:
    """An entry and its fields. `shared` is as in `Entry`."""

    type: EntryType
    span: Span
    org: Span | None = None
    role: Span | None = None
    start: Span | None = None
    end: Span | None = None
    shared: list[Span] = field(default_factory=list)

    def fields(self) -> Iterator[tuple[Kind, Span]]:
        for kind, span in zip(_KINDS[self.type], (self.org, self.role, self.start, self.end), strict=True):
            if span:
                yield kind, span


def _open_end(resume: Resume, period: Period) -> Span:
    """ "since" or a trailing dash is all that says an entry goes on, so that is the quote."""
    before, after = (
        Span(period.span.start, period.first.span.start),
        Span(period.first.span.end, period.span.end),
    )
    mark = before if before.start < before.end else after
    text = resume.quote(mark)
    return Span(mark.end - len(text.lstrip()), mark.start + len(text.rstrip()))


def _dates(resume: Resume, periods: list[Period], type: EntryType) -> tuple[Span | None, Span | None]:
    """Several spells run from the first start to the last end. A lone date starts a job or ends a degree."""
    if ranges := sorted(
        (p for p in periods if p.last or p.open_ended), key=lambda period: period.first.value
    ):
        return ranges[0].first.span, ranges[-1].last.span if ranges[-1].last else _open_end(
            resume, ranges[-1]
        )
    first, last = periods[0].first, periods[-1].first
    if first.value < last.value and "\t" in resume.text[first.span.end : last.span.start]:
        return first.span, last.span  # a table's "From" and "To"
    return (None, first.span) if periods[0].is_end or type is EntryType.EDUCATION else (first.span, None)


def found_in(resume: Resume, head: Head, type: EntryType) -> FoundEntry:
    studies = type is EntryType.EDUCATION
    found = FoundEntry(type, span_of([row.cells for row in head.rows]))
    found.role = (degree_span if studies else title_span)(resume, head, head.role) if head.role else None
    found.org = org_span(resume, head, head.org) if head.org else None
    if dated := [row for row in head.rows if row.periods]:
        found.start, found.end = _dates(
            resume, next((row for row in dated if row.has_range), dated[0]).periods, type
        )
    return found


def _is_entry(resume: Resume, found: FoundEntry, head: Head) -> bool:
    # Parental leave or illness is no job, and no business of a recruiter's filters.
    paused = any(resume.terms(phrase.span, Tag.PAUSE) for phrase in head.phrases)
    if paused and not (head.role and head.role.role and head.org):
        return False
    fields = [phrase for phrase in (head.role, head.org) if phrase]
    plainly_study = found.type is EntryType.EDUCATION and any(phrase.is_known for phrase in fields)
    return bool((found.role and found.org) or (fields and (found.start or found.end or plainly_study)))


def _title_and_rest(resume: Resume, span: Span) -> tuple[Span, Span | None]:
    """The title and the employer in "Delivery Driver DPD", for a job that has no other employer."""
    end = max((term.span.end for term in resume.terms(span, Tag.TITLE)), default=span.end)
    if end == span.end or goes_on(resume, end):
        return span, None
    return Span(span.start, end), resume.trimmed(Span(end, span.end))


def _with_shared_orgs(resume: Resume, heads: list[Head], type: EntryType) -> Iterator[FoundEntry]:
    group: tuple[Span, Span] | None = None  # an employer above its roles, and the line that it stands on
    for head, following in zip_longest(heads, heads[1:]):
        found = found_in(resume, head, type)
        if head.org and found.org:
            above = head.role is None or head.row_of[head.org] < head.row_of[head.role]
            group = (found.org, head.org.block.span) if above else None
            if not head.role and following and following.role and not following.org:
                continue  # the employer's own row, perhaps with the dates of all its roles
        elif group and found.role:
            found.org, found.shared = group[0], [group[1]]
        elif found.role and type is EntryType.JOB:
            found.role, found.org = _title_and_rest(resume, found.role)
        if _is_entry(resume, found, head):
            yield found


def read_entries(resume: Resume, rows: list[Row], type: EntryType) -> list[FoundEntry]:
    studies = type is EntryType.EDUCATION
    pieces = split_entries(resume, entry_rows(resume, rows, studies=studies), studies=studies)
    heads = [Head(piece) for piece in pieces]
    choose_fields(heads, studies=studies)
    return list(_with_shared_orgs(resume, heads, type))


def without_repeats(resume: Resume, entries: list[FoundEntry]) -> list[FoundEntry]:
    """A 履歴書 with a 職務経歴書 tells each job twice, once with no title. The first telling stands."""
    roles: dict[Hashable, set[str]] = defaultdict(set)
    kept = []
    for entry in entries:
        org, role, *dates = (
            resume.quote(span) if span else "" for span in (entry.org, entry.role, entry.start, entry.end)
        )
        told = roles[entry.type, squeeze(org), *map(date_value, dates)]
        if not (role in told or (told and entry.start and (not role or "" in told))):
            kept.append(entry)
        told.add(role)
    return kept
