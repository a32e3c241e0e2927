"""From the chances of each token's tag to the spans that may be facts."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from extraction.claims import Kind
from extraction.document import Span
from extraction.trained.lexicon import Floats
from extraction.trained.tags import KINDS, NO_FACT, Part
from extraction.trained.tokens import Token

POSSIBLE = 0.02  # a span under this likelihood is ruled out
_LONGEST = 80  # tokens


class Candidate(NamedTuple):
    likelihood: float
    kind: Kind
    span: Span
    quote: Span  # wider than `span` for a part of a date
    first: int  # the index of its first token
    alone: bool = False  # a date that is no end of a range


def without_overlaps(found: Iterable[Candidate]) -> list[Candidate]:
    """The likeliest, in reading order."""
    taken: set[int] = set()
    kept = []
    for candidate in sorted(found, reverse=True):
        if taken.isdisjoint(range(*candidate.span)):
            taken.update(range(*candidate.span))
            kept.append(candidate)
    return sorted(kept, key=lambda candidate: candidate.span)


def candidates(tokens: Sequence[Token], tags: Floats) -> Iterator[Candidate]:
    """A span is as likely as its least likely tag, since neighbouring tags rise and fall together."""
    parts = tags[:, :NO_FACT].reshape(len(tokens), len(KINDS), len(Part))

    def candidate(likelihood: float, kind: int, first: int, last: int) -> Candidate:
        span = Span(tokens[first].start, tokens[last].end)
        return Candidate(round(float(likelihood), 3), KINDS[kind], span, span, first)

    for first, kind in np.argwhere(parts[:, :, Part.WHOLE] >= POSSIBLE).tolist():
        yield candidate(parts[first, kind, Part.WHOLE], kind, first, first)
    for first, kind in np.argwhere(parts[:, :, Part.FIRST] >= POSSIBLE).tolist():
        so_far = parts[first, kind, Part.FIRST]
        for last in range(first + 1, min(first + _LONGEST, len(tokens))):
            if (ending := min(so_far, parts[last, kind, Part.LAST])) >= POSSIBLE:
                yield candidate(ending, kind, first, last)
            if (so_far := min(so_far, parts[last, kind, Part.INSIDE])) < POSSIBLE:
                break
