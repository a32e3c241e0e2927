"""Matches the jobs and degrees of different readings by position, and checks each field against its entry."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median_high, median_low

from extraction.agreement import flags
from extraction.claims import Entry, EntryType, Kind, Reader, Reading
from extraction.document import Document, Span
from extraction.grounding.evidence import NEAR, Evidence, lines_between, move
from extraction.span_index import SpanIndex

_JOB = (Kind.JOB_EMPLOYER, Kind.JOB_TITLE, Kind.JOB_START, Kind.JOB_END)
_EDUCATION = (Kind.EDUCATION_INSTITUTION, Kind.EDUCATION_DEGREE, Kind.EDUCATION_START, Kind.EDUCATION_END)
_COUNTERPART = dict(zip(_JOB + _EDUCATION, _EDUCATION + _JOB, strict=True))
_ADJACENT = 2  # lines by which an entry's extent may have missed one of its fields


@dataclass(frozen=True, slots=True)
class _Version:
    """One reading's idea of one entry."""

    reading: str
    reader: Reader
    extent: Entry
    fields: tuple[Evidence, ...]
    anchors: tuple[Span, ...]  # the fields that are its alone, which an employer of several roles is not


@dataclass(frozen=True, slots=True)
class MatchedEntry:
    type: EntryType
    span: Span
    shared: tuple[Span, ...]
    readers: tuple[Reader, ...]  # one for each reading that saw it


def match_entries(
    document: Document, readings: Sequence[Reading], fields: Sequence[Evidence]
) -> tuple[list[MatchedEntry], list[Evidence]]:
    """The entries, and the fields with `entry` set to an index into them."""
    versions = list(_versions(document, readings, fields))
    by_spacy = [version for version in versions if version.reader is Reader.SPACY]
    # spaCy's entries are settled first, so that a model that mixes two up cannot join them.
    groups = _join([[version] for version in by_spacy])
    homes = SpanIndex((version.extent.span, group) for group in groups for version in group)
    unmatched = []
    for version in (version for version in versions if version.reader is Reader.MODEL):
        near = homes.overlapping(version.extent.span)
        home = max(near, key=lambda group: _affinity(version, group), default=None)
        if home is not None and any(_affinity(version, home)):
            home.append(version)
        else:
            unmatched.append([version])
    groups += _join(unmatched)

    extents = SpanIndex((part, v) for v in by_spacy for part in (v.extent.span, *v.extent.shared))
    claimed = SpanIndex((field.span, field) for version in by_spacy for field in version.fields)
    entries, checked = [], []
    for index, group in enumerate(groups):
        entry, disputed = _consensus(group)
        entries.append(entry)
        for field in (field for version in group for field in version.fields):
            field = _check_place(document, field, group, extents, claimed)
            if field.kind.entry_type is not entry.type:
                field = replace(field, kind=_COUNTERPART[field.kind], flags=(*field.flags, flags.ENTRY_TYPE))
            elif disputed:
                field = replace(field, flags=(*field.flags, flags.ENTRY_TYPE))
            checked.append(replace(field, entry=index))
    return entries, checked


def _versions(
    document: Document, readings: Sequence[Reading], fields: Sequence[Evidence]
) -> Iterator[_Version]:
    extents = {(reading.name, entry.key): entry for reading in readings for entry in reading.entries}
    uses = Counter((field.reading, field.kind, field.span) for field in fields)
    grouped: dict[tuple[str, str, EntryType], list[Evidence]] = defaultdict(list)
    for field in fields:
        if field.claim.entry is not None and field.kind.entry_type:
            grouped[field.reading, field.claim.entry, field.kind.entry_type].append(field)
    for (reading, key, type_), own in grouped.items():
        extent = extents.get((reading, key)) or Entry(key, type_, _densest(document, own))
        inside = [field for field in own if extent.span.covers(field.span)]
        anchors = [field for field in inside if uses[reading, field.kind, field.span] == 1] or inside
        spans = tuple(field.span for field in anchors)
        yield _Version(reading, own[0].reader, replace(extent, type=type_), tuple(own), spans)


def _densest(document: Document, fields: Sequence[Evidence]) -> Span:
    """The lines that hold the most fields close together. A model gives no extent of its own."""
    spans = [field.span for field in fields]
    clusters = [[span for span in spans if lines_between(document, at, span) <= NEAR] for at in spans]
    # Of two halves, the later is the role and the earlier the employer above it.
    cluster = max(clusters, key=lambda near: (len(near), max(near)))
    lines = document.lines_of(Span(min(cluster).start, max(span.end for span in cluster)))
    return Span(lines[0].start, lines[-1].end)


def _join(groups: list[list[_Version]]) -> list[list[_Version]]:
    """Unite versions, the most alike first."""
    versions = [group[0] for group in groups]
    numbers = SpanIndex((version.extent.span, number) for number, version in enumerate(versions))
    pairs = [
        (likeness, first, second)
        for first, one in enumerate(versions)
        for second in numbers.overlapping(one.extent.span)
        if first < second
        and one.reading != versions[second].reading
        and any(likeness := _likeness(one, versions[second]))
    ]
    group_of = {id(group[0]): group for group in groups}
    for _, first, second in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        kept, merged = group_of[id(versions[first])], group_of[id(versions[second])]
        if kept is not merged and not _clash(kept, merged):
            kept += merged
            group_of.update(dict.fromkeys(map(id, merged), kept))
            merged.clear()
    return [group for group in groups if group]


def _likeness(one: _Version, other: _Version) -> tuple[int, float]:
    """How many fields stand in the same place, and how much of the extents, if that is most."""
    a, b = one.extent.span, other.extent.span
    if not a.overlaps(b):
        return 0, 0.0
    common = sum(any(span.overlaps(anchor) for anchor in other.anchors) for span in one.anchors)
    share = (min(a.end, b.end) - max(a.start, b.start)) / (max(a.end, b.end) - min(a.start, b.start))
    return common, share if common or share > 0.5 else 0.0


def _clash(one: Sequence[_Version], other: Sequence[_Version]) -> bool:
    """Two entries of one reading can be halves of one entry, unless both have the same field."""
    stated = {(field.reading, _role(field.kind)) for version in one for field in version.fields}
    return any((field.reading, _role(field.kind)) in stated for version in other for field in version.fields)


def _role(kind: Kind) -> int:
    return (_JOB + _EDUCATION).index(kind) % len(_JOB)


def _affinity(version: _Version, group: Sequence[_Version]) -> tuple[int, int, bool]:
    """How well a model's entry matches one of spaCy's; all zero when it is another entry."""
    known = [other for other in group if other.reader is Reader.SPACY]
    common = [_likeness(version, other)[0] for other in known]
    # A whole job inside an entry that has its own fields is a job that spaCy missed.
    fills_gaps = any(other.extent.span.overlaps(version.extent.span) for other in known) and not (
        {_role(field.kind) for field in version.fields}
        & {_role(field.kind) for other in known for field in other.fields}
    )
    return max(common), sum(common), fills_gaps


def _consensus(group: Sequence[_Version]) -> tuple[MatchedEntry, bool]:
    """The entry that the versions describe, and whether its type is in dispute."""
    known = [version for version in group if version.reader is Reader.SPACY] or group
    parts: dict[str, list[Span]] = defaultdict(list)
    for version in known:
        parts[version.reading].append(version.extent.span)
    start = median_low(min(spans).start for spans in parts.values())
    end = median_high(max(span.end for span in spans) for spans in parts.values())
    span = Span(start, end)
    shared = {part for version in known for part in version.extent.shared if not span.covers(part)}
    readers = {version.reading: version.reader for version in group}

    jobs, studies = (len({v.reading for v in known if v.extent.type is type_}) for type_ in EntryType)
    type_ = EntryType.JOB if jobs >= studies else EntryType.EDUCATION
    disputed = max(jobs, studies) < 2 * min(jobs, studies)
    return MatchedEntry(type_, span, tuple(sorted(shared)), tuple(readers.values())), disputed


def _check_place(
    document: Document,
    field: Evidence,
    group: Sequence[_Version],
    extents: SpanIndex[_Version],
    claimed: SpanIndex[Evidence],
) -> Evidence:
    """Move a model's quote to its place in the entry, or flag a field that has none there.

    `extents` and `claimed` are the entries and the fields of all spaCy readings.
    """
    known = [version for version in group if version.reader is Reader.SPACY]

    def is_inside(span: Span) -> bool:
        here = {version.reading for version in known if version.extent.holds(span)}
        if here:
            elsewhere = {v.reading for v in extents.overlapping(span) if v.extent.holds(span)} - here
            return len(here) >= len(elsewhere)
        if field.reader is Reader.SPACY:
            return False
        if not known:
            return any(version.extent.holds(span) for version in group if field in version.fields)
        anchors = [anchor for version in known for anchor in version.anchors]
        adjacent = any(lines_between(document, span, anchor) <= _ADJACENT for anchor in anchors)
        return adjacent and not claimed.overlapping(span)

    inside = [span for span in field.places if is_inside(span)]
    if not inside:
        return replace(field, flags=(flags.OUTSIDE_ENTRY,))
    if field.span in inside:
        return field
    return move(document, field, min(inside, key=lambda span: abs(span.start - field.span.start)))
