"""Groups the fields that the network found into jobs and degrees."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from extraction.claims import FIELDS, Entry, EntryType, Field, Section, Topic
from extraction.dates import date_value
from extraction.document import Document, Span
from extraction.trained.lexicon import Floats
from extraction.trained.spans import Candidate
from extraction.trained.tags import Opening

_HOME = {Topic.JOBS: EntryType.JOB, Topic.EDUCATION: EntryType.EDUCATION}
# Low, since it only decides for an entry that turns out to have no employer or school of its own.
_SHARED = 0.1


@dataclass(slots=True)
class _Group:
    section: Section
    shares: bool  # the employer or the school of the group before
    fields: dict[Field, Candidate] = field(default_factory=dict)

    @property
    def type(self) -> EntryType | None:
        """Dates alone make an entry only in a section of entries."""
        named = [found for found in self.fields.values() if not found.kind.is_date]
        return max(named).kind.entry_type if named else _HOME.get(self.section.topic)


def find_entries(
    document: Document, fields: Sequence[Candidate], openings: Floats, sections: Sequence[Section]
) -> Iterator[tuple[Entry, list[Candidate]]]:
    """`fields` are in reading order. An entry runs to the next one, or to the end of its section."""
    groups = _with_rows_joined(document, [one for one in _groups(fields, openings, sections) if one.type])
    starts = [_start(document, group, before) for before, group in zip([None, *groups], groups, strict=False)]
    numbers: Counter[EntryType] = Counter()
    for index, group in enumerate(groups):
        assert group.type
        own = _with_single_date(group.fields, group.type)
        end = max(found.quote.end for found in own.values())
        end = max(end, min([group.section.span.end, *(start - 1 for start in starts[index + 1 : index + 2])]))
        shared: tuple[Span, ...] = ()
        before = groups[index - 1] if index and groups[index - 1].type is group.type else None
        if group.shares and before and (inherited := before.fields.get(Field.ORGANISATION)):
            own[Field.ORGANISATION] = group.fields[Field.ORGANISATION] = inherited
            shared = (inherited.span,)
        numbers[group.type] += 1
        entry = Entry(f"{group.type}-{numbers[group.type]}", group.type, Span(starts[index], end), shared)
        yield entry, [found._replace(kind=FIELDS[group.type][role]) for role, found in own.items()]


def _groups(fields: Sequence[Candidate], openings: Floats, sections: Sequence[Section]) -> list[_Group]:
    groups: list[_Group] = []
    for found in fields:
        section = sections[bisect_right(sections, found.span.start, key=lambda s: s.span.start) - 1]
        chances, role = openings[found.first], found.kind.field
        rival = groups[-1].fields.get(role) if groups else None
        # A second title opens an entry, unless one of the two is likelier to be no title at all.
        needed = min(found.likelihood, rival.likelihood) if rival else 0.5
        if not groups or chances[Opening.SAME_ENTRY] < needed or _is_far(groups[-1], section):
            groups.append(_Group(section, chances[Opening.NEW_ROLE] >= _SHARED))
        elif rival and rival.likelihood >= found.likelihood:
            continue
        groups[-1].fields[role] = found
        groups[-1].shares &= role is not Field.ORGANISATION
    return groups


def _with_rows_joined(document: Document, groups: Sequence[_Group]) -> list[_Group]:
    """A form may name a school or an employer on one row for the start, and again on the next for the end."""

    def names_the_same(one: _Group, other: _Group) -> bool:
        both = (
            role for role in (Field.ORGANISATION, Field.ROLE) if role in one.fields and role in other.fields
        )
        same = [
            len({document.quote(group.fields[role].quote) for group in (one, other)}) == 1 for role in both
        ]
        return all(same) and (bool(same) or len(other.fields) == 1)

    joined: list[_Group] = []
    for group in groups:
        start, end = _single_date(joined[-1].fields) if joined else None, _single_date(group.fields)
        in_order = start and end and _value(document, start) < _value(document, end)
        if start and end and in_order and names_the_same(joined[-1], group):
            joined[-1].fields = group.fields | joined[-1].fields | {Field.START: start, Field.END: end}
        else:
            joined.append(group)
    return joined


def _value(document: Document, date: Candidate) -> str:
    return date_value(document.quote(date.quote)) or ""


def _single_date(fields: dict[Field, Candidate]) -> Candidate | None:
    dates = [found for found in fields.values() if found.kind.is_date]
    return dates[0] if len(dates) == 1 and dates[0].alone else None


def _with_single_date(fields: dict[Field, Candidate], type: EntryType) -> dict[Field, Candidate]:
    """A single date starts a job, and ends a degree."""
    if (date := _single_date(fields)) is None:
        return dict(fields)
    named = {role: found for role, found in fields.items() if not found.kind.is_date}
    return named | {Field.START if type is EntryType.JOB else Field.END: date}


def _is_far(group: _Group, section: Section) -> bool:
    return (
        section.topic in _HOME and group.section.topic in _HOME and section.topic is not group.section.topic
    )


def _start(document: Document, group: _Group, before: _Group | None) -> int:
    """The start of its first line, unless the entry before ends on that line."""
    first = min(found.quote.start for found in group.fields.values())
    line = document.lines[document.line_index(first)]
    return (
        first
        if before and any(found.span.end > line.start for found in before.fields.values())
        else line.start
    )
