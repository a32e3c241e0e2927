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
    """Adds what the trained reader guessed too, and what it has ruled out: no such fact on those words."""
    judges = [reading for reading in readings if reading.guesses is not None]
    guesses = [claim for reading in judges for claim in reading.guesses or ()]
    guessed = {(claim.kind, claim.span): claim.likelihood or 0.0 for claim in guesses}
    claims = (*guesses, *(claim for reading in judges for claim in reading.claims))
    possible = SpanIndex((claim.span, claim) for claim in claims if claim.span)
    # Whoever gives an address gives a name too, though it may be made of ordinary words.
    has_name = any(item.kind in (Kind.EMAIL, Kind.PHONE) for item in evidence)
    spared = (*_NEVER_RULED_OUT, Kind.NAME) if has_name else _NEVER_RULED_OUT

    def judged(item: Evidence) -> Evidence:
        unheard_of = not any(_is_alike(claim, item) for claim in possible.overlapping(item.span))
        ruled_out = unheard_of and item.kind not in spared
        return replace(item, ruled_out=ruled_out, guessed=guessed.get((item.kind, item.span), 0.0))

    return [judged(item) if judges and item.reader is not Reader.TRAINED else item for item in evidence]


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
