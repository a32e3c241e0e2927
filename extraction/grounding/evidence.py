"""Gives each claim of a reading its span and value, or the reason why it has none."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from extraction.claims import Claim, Entry, EntryType, Kind, Reader, Reading
from extraction.document import Document, Span
from extraction.facts import Discard, Flag
from extraction.grounding.quotes import QuoteFinder
from extraction.grounding.roles import fitting_span, is_at_home
from extraction.sections import Sections
from extraction.span_index import SpanIndex
from extraction.values import value_at

NEAR = 5  # lines between two fields of one entry
_MOST_PLACES = 30  # bounds the work for a quote that stands everywhere
_DENIABLE = (Kind.SKILL, Kind.SKILL_MENTION, Kind.LANGUAGE, Kind.CERTIFICATION, Kind.LOCATION)
_REASONS = {
    "not-found": "The quote is not in the resume, or only part of it is.",
    "wrong-role": "The quote is in the resume, but not as this kind of fact.",
    "denied": "The resume names this only to deny it, or to wish for it.",
    "no-entry": "The claim is a field of a job or degree, but names none.",
}


@dataclass(frozen=True, slots=True)
class Evidence:
    """A located claim."""

    reading: str
    reader: Reader
    claim: Claim
    kind: Kind
    span: Span
    value: str
    places: tuple[Span, ...] = ()  # everywhere that a model's quote could stand
    entry: int | None = None  # set once entries are matched across readings
    flags: tuple[Flag, ...] = ()  # checks that it failed
    ruled_out: bool = False  # by the trained reader
    guessed: float = 0.0  # the trained reader's likelihood for it, where that reader claimed something else


def ground(
    document: Document, readings: Sequence[Reading], sections: Sections, scopes: Mapping[str, Sequence[Entry]]
) -> tuple[list[Evidence], list[Discard]]:
    finder = QuoteFinder(document.text)
    claimed = SpanIndex((c.span, c.kind) for reading in readings for c in reading.claims if c.span)
    known = {c.span.start for reading in readings for c in reading.claims if c.span and c.kind.entry_type}
    denied = SpanIndex((span, span) for reading in readings for span in reading.denied)
    evidence: list[Evidence] = []
    discards: list[Discard] = []
    for reading in readings:
        entries: dict[tuple[EntryType, str | None], list[Evidence]] = defaultdict(list)
        scope = scopes.get(reading.name, ())
        # A further run was asked about entries, and has no say on anything else.
        for claim in dict.fromkeys(c for c in reading.claims if c.kind.entry_type or not scope):
            found = _locate(document, finder, sections, claimed, reading, claim, scope)
            if isinstance(found, Evidence) and _is_denied(found, denied):
                found = "denied"
            if isinstance(found, str):
                discards.append(Discard(reading.name, claim, found, _REASONS[found]))
            elif claim.kind.entry_type and reading.reader is Reader.MODEL:
                entries[claim.kind.entry_type, claim.entry].append(found)
            else:
                evidence.append(found)
        taken: set[Span] = set()
        for fields in entries.values():
            evidence += _one_use_of_each_date(_place_together(document, fields, taken, known))
    return evidence, discards


def move(document: Document, evidence: Evidence, span: Span) -> Evidence:
    """The same evidence at another of its places."""
    return replace(evidence, span=span, value=value_at(document, evidence.kind, span) or evidence.value)


def lines_between(document: Document, one: Span, other: Span) -> int:
    return abs(document.line_index(one.start) - document.line_index(other.start))


def _locate(
    document: Document,
    finder: QuoteFinder,
    sections: Sections,
    claimed: SpanIndex[Kind],
    reading: Reading,
    claim: Claim,
    scope: Sequence[Entry],
) -> Evidence | str:
    """The evidence, or the code of the reason to discard the claim."""
    if claim.kind.entry_type and claim.entry is None:
        return "no-entry"
    if claim.span is not None:
        if not 0 <= claim.span.start < claim.span.end <= len(document.text):
            return "not-found"
        places = [claim.span]
    else:
        found = [span for span in finder.find(claim.quote) if not scope or any(e.holds(span) for e in scope)]
        if not found:
            return "not-found"
        found = sorted(found, key=lambda span: _off_hint(document, claim, span))[:_MOST_PLACES]
        fitting = (
            fitting_span(
                document, sections, claim.kind, span, is_known=claim.kind in claimed.overlapping(span)
            )
            for span in found
        )
        places = sorted(filter(None, fitting), key=lambda span: not is_at_home(sections, claim.kind, span))
    value = value_at(document, claim.kind, places[0]) if places else None
    if value is None:
        return "wrong-role"
    return Evidence(reading.name, reading.reader, claim, claim.kind, places[0], value, tuple(places))


def _is_denied(found: Evidence, denied: SpanIndex[Span]) -> bool:
    """The rules heed denials as they read, and a longer item of theirs may well hold one."""
    can_be = found.reader is not Reader.RULES and found.kind in _DENIABLE
    return can_be and all(map(denied.overlapping, found.places))


def _off_hint(document: Document, claim: Claim, span: Span) -> int:
    return 0 if claim.line is None else abs(document.line_index(span.start) - claim.line)


def _place_together(
    document: Document, fields: list[Evidence], taken: set[Span], known: set[int]
) -> list[Evidence]:
    """Choose among repeated strings the places where most fields of one entry stand close together.

    `taken` are the places of the run's earlier entries, and `known` the offsets of the other readers' fields.
    """

    def around(anchor: Span) -> list[Span]:
        return [min(field.places, key=lambda span: distance(anchor, span)) for field in fields]

    def distance(anchor: Span, span: Span) -> tuple[int, bool, int]:
        return lines_between(document, anchor, span), span in taken, abs(anchor.start - span.start)

    def cost(anchor: Span) -> tuple[int, ...]:
        near = [span for span in around(anchor) if lines_between(document, anchor, span) <= NEAR]
        return (
            -len(near),
            sum(span in taken for span in near),
            -sum(span.start in known for span in near),
            sum(lines_between(document, anchor, span) for span in near),
            _off_hint(document, fields[0].claim, anchor),
        )

    spans = around(min((span for field in fields for span in field.places), key=cost))
    taken.update(spans)
    return [move(document, field, span) for field, span in zip(fields, spans, strict=True)]


def _one_use_of_each_date(fields: list[Evidence]) -> Iterator[Evidence]:
    """Models give a single date as both start and end. It starts a job, and ends a degree."""
    for field in fields:
        twin = {Kind.JOB_END: Kind.JOB_START, Kind.EDUCATION_START: Kind.EDUCATION_END}.get(field.kind)
        if not any(other.kind is twin and other.span == field.span for other in fields):
            yield field
