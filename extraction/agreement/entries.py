"""Matches the jobs and degrees of different readings by position, and checks each field against its entry."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from extraction.agreement import flags
from extraction.claims import FIELDS, Entry, EntryType, Reader, Reading
from extraction.document import Document, Span
from extraction.grounding.evidence import NEAR, Evidence, lines_between, move
from extraction.span_index import SpanIndex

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
    readers: frozenset[Reader]  # that saw it
    dated: bool

    @property
    def is_solid(self) -> bool:
        return self.dated or len(self.readers) > 1


def match_entries(
    document: Document, readings: Sequence[Reading], fields: Sequence[Evidence]
) -> tuple[list[MatchedEntry], list[Evidence]]:
    """The entries, and the fields with `entry` set to an index into them."""
    versions = list(_versions(document, readings, fields))
    local = _local(versions)
    # These are matched first, so that a model that mixes two entries up cannot join them.
    groups = _join([[version] for version in local])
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

    extents = SpanIndex((part, v) for v in local for part in (v.extent.span, *v.extent.shared))
    claimed = SpanIndex((field.span, field) for version in local for field in version.fields)
    entries, checked = [], []
    for index, group in enumerate(groups):
        entry, disputed = _consensus(group)
        entries.append(entry)
        for field in (field for version in group for field in version.fields):
            field = _check_place(document, field, group, extents, claimed)
            if field.kind.entry_type is not entry.type:
                field = replace(
                    field, kind=FIELDS[entry.type][field.kind.field], flags=(*field.flags, flags.ENTRY_TYPE)
                )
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
    stated = {(field.reading, field.kind.field) for version in one for field in version.fields}
    return any((field.reading, field.kind.field) in stated for version in other for field in version.fields)


def _local(versions: Sequence[_Version]) -> list[_Version]:
    """Those of the rules and the trained reader, which say where an entry begins and ends."""
    return [version for version in versions if version.reader is not Reader.MODEL]


def _affinity(version: _Version, group: Sequence[_Version]) -> tuple[int, int, bool]:
    """How well a model's entry matches one of the other readers'; all zero when it is another entry."""
    known = _local(group)
    common = [_likeness(version, other)[0] for other in known]
    # A whole job inside an entry that has its own fields is a job that they missed.
    fills_gaps = any(other.extent.span.overlaps(version.extent.span) for other in known) and not (
        {field.kind.field for field in version.fields}
        & {field.kind.field for other in known for field in other.fields}
    )
    return max(common), sum(common), fills_gaps


def _consensus(group: Sequence[_Version]) -> tuple[MatchedEntry, bool]:
    """The entry that the versions describe, and whether its type is in dispute."""
    # Where the two differ on an entry's extent or type, the trained reader is right more often.
    best = [version for version in group if version.reader is Reader.TRAINED] or _local(group) or group
    span = Span(min(v.extent.span.start for v in best), max(v.extent.span.end for v in best))
    shared = {part for version in _local(group) for part in version.extent.shared if not span.covers(part)}
    readers = {type_: {v.reader for v in group if v.extent.type is type_} for type_ in EntryType}
    type_, other = sorted(EntryType, key=lambda t: (-len(readers[t]), t is not best[0].extent.type))
    disputed = len(readers[type_]) < 2 * len(readers[other] - readers[type_] - {Reader.MODEL})
    dated = any(field.kind.is_date for version in group for field in version.fields)
    seen_by = frozenset(version.reader for version in group)
    return MatchedEntry(type_, span, tuple(sorted(shared)), seen_by, dated), disputed


def _check_place(
    document: Document,
    field: Evidence,
    group: Sequence[_Version],
    extents: SpanIndex[_Version],
    claimed: SpanIndex[Evidence],
) -> Evidence:
    """Move a model's quote to its place in the entry, or flag a field that has none there.

    `extents` and `claimed` are the entries and the fields of the rules and the trained reader.
    """
    known = _local(group)

    def is_inside(span: Span) -> bool:
        here = {version.reading for version in known if version.extent.holds(span)}
        if here:
            elsewhere = {v.reading for v in extents.overlapping(span) if v.extent.holds(span)} - here
            return len(here) >= len(elsewhere)
        if field.reader is not Reader.MODEL:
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
