"""Finds what stands at a place in the text, without a look at everything else in a long CV."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

from extraction.document import Span

Item = TypeVar("Item")
_STRETCH = 256  # characters: a few lines


def _stretches(span: Span) -> range:
    return range(span.start // _STRETCH, span.end // _STRETCH + 1)


class SpanIndex(Generic[Item]):
    def __init__(self, placed: Iterable[tuple[Span, Item]]) -> None:
        self._placed = list(placed)
        self._in_stretch: defaultdict[int, list[int]] = defaultdict(list)
        for number, (span, _) in enumerate(self._placed):
            for stretch in _stretches(span):
                self._in_stretch[stretch].append(number)

    def overlapping(self, span: Span) -> list[Item]:
        """In the order in which they were given."""
        near = sorted(
            {number for stretch in _stretches(span) for number in self._in_stretch.get(stretch, ())}
        )
        return [item for place, item in map(self._placed.__getitem__, near) if place.overlaps(span)]
