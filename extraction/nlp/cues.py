"""The kinds of evidence. Each has one reading, which claims only what that evidence supports."""

from enum import StrEnum
from typing import NamedTuple

from extraction.claims import Kind
from extraction.document import Span


class Cue(StrEnum):
    GEOMETRY = "page geometry"  # gaps, indents, rules, rows and separators
    STYLE = "type styles"  # size, weight, colour and capitals
    FILE_ORDER = "file order"  # the sequence in which the file stores its text
    VOCABULARY = "vocabulary"  # known words and patterns


class Sighting(NamedTuple):
    """A fact outside any entry, with the cues that support it."""

    kind: Kind
    span: Span
    cues: frozenset[Cue]


def cues_where(
    *, geometry: object = False, style: object = False, vocabulary: object = False
) -> frozenset[Cue]:
    """The cues whose condition holds."""
    holds = {Cue.GEOMETRY: geometry, Cue.STYLE: style, Cue.VOCABULARY: vocabulary}
    return frozenset(cue for cue in holds if holds[cue])
