"""What the network says of each token and line. Changing the order of any of these needs new weights."""

from enum import IntEnum

from extraction.claims import Kind, Topic

# A date is tagged as a job's, and becomes a degree's by the entry that it stands in.
KINDS = tuple(
    kind for kind in Kind if kind not in (Kind.SKILL_MENTION, Kind.EDUCATION_START, Kind.EDUCATION_END)
)
TOPICS = tuple(Topic)


class Part(IntEnum):
    """Where a token stands in a fact."""

    FIRST = 0
    INSIDE = 1
    LAST = 2
    WHOLE = 3


class Opening(IntEnum):
    """What the first token of a job's or a degree's field says about its entry."""

    SAME_ENTRY = 0
    NEW_ENTRY = 1
    NEW_ROLE = 2  # a new entry, with the employer or the school of the one before


NO_FACT = len(KINDS) * len(Part)
TAGS = NO_FACT + 1


def tag(kind: Kind, part: Part) -> int:
    return KINDS.index(kind) * len(Part) + part
