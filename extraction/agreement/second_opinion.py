"""The trained reader's view of what only another reader found."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from extraction.claims import Claim, Kind, Reader, Reading, Topic
from extraction.grounding.evidence import Evidence
from extraction.sections import Sections
from extraction.span_index import SpanIndex

# Only the rules find these, by a vocabulary or a pattern. The second voice is on where they stand.
PLACED = (Kind.SKILL_MENTION, Kind.LINK)
# A pattern seldom finds noise, and the networks have seen too few awards, projects and papers to judge.
_NEVER_RULED_OUT = (*PLACED, Kind.EMAIL, Kind.PHONE, Kind.AWARD, Kind.PROJECT, Kind.PUBLICATION)
_NOT_THE_APPLICANTS = {
    Kind.SKILL_MENTION: (Topic.REFERENCES, Topic.OTHER),
    Kind.LINK: (Topic.REFERENCES,),
}
_PROPER_NAMES = (Kind.NAME, Kind.JOB_EMPLOYER, Kind.EDUCATION_INSTITUTION, Kind.LOCATION, Kind.EMAIL)


def with_doubts(evidence: Sequence[Evidence], readings: Sequence[Reading]) -> list[Evidence]:
    """Marks what the trained reader has ruled out: it saw no chance of such a fact on those words."""
    judges = [reading for reading in readings if reading.guesses is not None]
    claims = (claim for reading in judges for claim in (*reading.claims, *(reading.guesses or ())))
    possible = SpanIndex((claim.span, claim) for claim in claims if claim.span)

    def is_ruled_out(item: Evidence) -> bool:
        return not any(_is_alike(claim, item) for claim in possible.overlapping(item.span))

    return [
        replace(item, ruled_out=True) if judges and item.kind not in _NEVER_RULED_OUT and is_ruled_out(item) else item
        for item in evidence
    ]


def confirmations(
    found: Sequence[Evidence],
    readings: Sequence[Reading],
    entries: Mapping[tuple[str, str | None], int | None],
) -> Iterator[Evidence]:
    """The trained reader's vote for each mention or link that stands where the rules say.

    `entries` tells which entry each reading's own key stands for.
    """
    for reading in (reading for reading in readings if reading.reader is Reader.TRAINED):
        sections = Sections([reading])
        extents = SpanIndex((entry.span, entry) for entry in reading.entries)
        names = SpanIndex((c.span, c) for c in reading.claims if c.span and c.kind in _PROPER_NAMES)
        for item in (item for item in found if item.reader is Reader.RULES and item.kind in PLACED):
            key = next((e.key for e in extents.overlapping(item.span) if e.span.covers(item.span)), None)
            same_entry = entries.get((reading.name, key)) == entries.get((item.reading, item.claim.entry))
            is_own = sections.topic_at(item.span.start) not in _NOT_THE_APPLICANTS[item.kind]
            if is_own and (item.kind is Kind.LINK or (same_entry and not names.overlapping(item.span))):
                yield replace(item, reading=reading.name, reader=reading.reader)


def _is_alike(claim: Claim, item: Evidence) -> bool:
    """A date is a date, whichever end of whichever entry it is."""
    return claim.kind is item.kind or (claim.kind.is_date and item.kind.is_date)
