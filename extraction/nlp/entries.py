"""Jobs and degrees, as one reading finds them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from extraction.claims import EntryType, Kind
from extraction.dates import Period, date_value
from extraction.document import Span
from extraction.nlp.cues import Cue
from extraction.nlp.fields import Head, assign, org_span, role_span
from extraction.nlp.resume import Resume, span_of
from extraction.nlp.segments import Tier, segment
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
    """`role` is the title or degree, `org` the employer or institution."""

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


def _dates(resume: Resume, periods: list[Period], type: EntryType) -> tuple[Span | None, Span | None]:
    ranges = [period for period in periods if period.last or period.open_ended]
    if not ranges:
        if (
            len(periods) == 2
            and periods[0].first.value < periods[1].first.value
            and "\t" in resume.text[periods[0].span.end : periods[1].span.start]
        ):
            return periods[0].first.span, periods[1].first.span  # "From" and "To" columns
        only = periods[0]
        return (
            (None, only.first.span) if only.is_end or type is EntryType.EDUCATION else (only.first.span, None)
        )
    first, last = min(ranges, key=lambda p: p.first.value), max(ranges, key=lambda p: p.first.value)
    if last.last:
        return first.first.span, last.last.span
    # "since" or a trailing dash is all that says the entry goes on, so that is the quote.
    before, after = Span(last.span.start, last.first.span.start), Span(last.first.span.end, last.span.end)
    mark = before if before.start < before.end else after
    text = resume.quote(mark)
    return first.first.span, Span(mark.end - len(text.lstrip()), mark.start + len(text.rstrip()))


def _found(resume: Resume, head: Head, type: EntryType) -> Found:
    studies = type is EntryType.EDUCATION
    found = Found(type, span_of([tier.row for tier in head.tiers]))
    found.role, found.org = role_span(resume, head, studies=studies), org_span(resume, head, studies=studies)
    dated = [tier for tier in head.tiers if tier.periods]
    if dated:
        ranged = next((tier for tier in dated if any(p.last or p.open_ended for p in tier.periods)), dated[0])
        found.start, found.end = _dates(resume, ranged.periods, type)
    return found


def _heads_a_group(head: Head) -> bool:
    """Whether the employer stands on a row above the role, where later roles can share it."""
    return head.org is not None and (head.role is None or head.row_of[head.org] < head.row_of[head.role])


def read_entries(resume: Resume, tiers: list[Tier], cue: Cue, type: EntryType) -> list[Found]:
    studies = type is EntryType.EDUCATION
    if cue is Cue.STYLE and len({block.look for tier in tiers for block in tier.row}) < 2:
        return []
    heads = [Head(piece) for piece in segment(resume, tiers, cue, studies=studies)]
    assign(heads, cue, studies=studies)
    entries: list[Found] = []
    group: tuple[Span, Span] | None = None
    for index, head in enumerate(heads):
        found = _found(resume, head, type)
        following = heads[index + 1] if index + 1 < len(heads) else None
        if head.org and found.org:
            group = (found.org, head.org.block.span) if _heads_a_group(head) else None
            if not head.role and following and following.role and not following.org:
                continue  # the employer's own row, perhaps with the dates of all its roles
        elif group and found.role:
            found.org, found.shared = group[0], [group[1]]
        dated = found.start or found.end
        sure = studies and max(head.role.role if head.role else 0, head.org.org if head.org else 0) >= 2
        if (found.role and found.org) or ((found.role or found.org) and (dated or sure)):
            entries.append(found)
    return entries


def without_repeats(resume: Resume, entries: list[Found]) -> list[Found]:
    """A 履歴書 and a 職務経歴書 in one file tell each job twice. The first telling stands."""

    def key(entry: Found) -> tuple[str | None, ...]:
        names = (squeeze(resume.quote(span)) if span else None for span in (entry.org, entry.role))
        return *names, *(
            date_value(resume.quote(span)) if span else None for span in (entry.start, entry.end)
        )

    kept: list[Found] = []
    for entry in entries:
        org, role, start, end = key(entry)
        if not any(
            other.type is entry.type
            and (start, end) == theirs[2:]
            and org == theirs[0]
            and (role == theirs[1] or (start and None in (role, theirs[1])))
            for other, theirs in ((other, key(other)) for other in kept)
        ):
            kept.append(entry)
    return kept
