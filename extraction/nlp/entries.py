"""Jobs and degrees, as one reading finds them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from extraction.claims import EntryType, Kind
from extraction.dates import Period, date_value
from extraction.document import Span
from extraction.nlp.clues import STRONG
from extraction.nlp.cues import Cue
from extraction.nlp.extents import degree_span, org_span, title_span
from extraction.nlp.heads import Head, assign
from extraction.nlp.resume import Resume, look_of, span_of
from extraction.nlp.segments import segment
from extraction.nlp.tiers import Tier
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
class Found:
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
    """Several spells count from the first start to the last end. One date alone starts a job and ends a degree."""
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


def found_in(resume: Resume, head: Head, type: EntryType) -> Found:
    studies = type is EntryType.EDUCATION
    found = Found(type, span_of([tier.row for tier in head.tiers]))
    found.role = head.role and (degree_span if studies else title_span)(resume, head, head.role)
    found.org = head.org and org_span(resume, head, head.org, studies=studies)
    if dated := [tier for tier in head.tiers if tier.periods]:
        found.start, found.end = _dates(
            resume, next((t for t in dated if t.has_range), dated[0]).periods, type
        )
    return found


def _is_entry(found: Found, head: Head) -> bool:
    named = found.type is EntryType.EDUCATION and any(
        p and p.role + p.org >= STRONG for p in (head.role, head.org)
    )
    return bool(
        (found.role and found.org) or ((found.role or found.org) and (found.start or found.end or named))
    )


def read_entries(resume: Resume, tiers: list[Tier], cue: Cue, type: EntryType) -> list[Found]:
    studies = type is EntryType.EDUCATION
    if cue is Cue.STYLE and len({look_of(w.style) for t in tiers for b in t.row for w in b.line.words}) < 2:
        return []
    heads = [Head(piece) for piece in segment(resume, tiers, cue, studies=studies)]
    assign(heads, cue, studies=studies)
    entries: list[Found] = []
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
        if _is_entry(found, head):
            found.role = None if head.role in head.guesses else found.role
            found.org = None if head.org in head.guesses else found.org
            entries.append(found)
    return entries


def _is_repeat(resume: Resume, entry: Found, earlier: Found) -> bool:
    def names(found: Found) -> list[str | None]:
        return [span and squeeze(resume.quote(span)) for span in (found.org, found.role)]

    def dates(found: Found) -> list[str | None]:
        return [span and date_value(resume.quote(span)) for span in (found.start, found.end)]

    (org, role), (earlier_org, earlier_role) = names(entry), names(earlier)
    same_role = role == earlier_role or (entry.start is not None and None in (role, earlier_role))
    return entry.type is earlier.type and dates(entry) == dates(earlier) and org == earlier_org and same_role


def without_repeats(resume: Resume, entries: list[Found]) -> list[Found]:
    """A 履歴書 and a 職務経歴書 in one file tell each job twice. The first telling stands."""
    return [
        e for n, e in enumerate(entries) if not any(_is_repeat(resume, e, earlier) for earlier in entries[:n])
    ]
