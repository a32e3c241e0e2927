"""A way to point at text that still works after a newer reader has shifted every offset."""

import re
from dataclasses import dataclass

from rapidfuzz.distance import Postfix, Prefix

from extraction.document import Span

CONTEXT = 60


@dataclass(frozen=True, slots=True)
class Anchor:
    """A quote with its surroundings, after the W3C's TextQuoteSelector."""

    quote: str
    before: str
    after: str
    start: int

    @classmethod
    def at(cls, text: str, span: Span) -> "Anchor":
        before, after = text[max(span.start - CONTEXT, 0) : span.start], text[span.end : span.end + CONTEXT]
        return cls(text[span.start : span.end], _unspaced(before), _unspaced(after), span.start)

    def find(self, text: str) -> Span | None:
        """Spacing is ignored, because it is what readers most often disagree on."""
        same_place = Span(self.start, self.start + len(self.quote))
        if Anchor.at(text, same_place) == self:
            return same_place
        pattern = r"\s*".join(map(re.escape, _unspaced(self.quote)))
        spans = (Span(*match.span()) for match in re.finditer(pattern, text))
        return max(spans, key=lambda span: self._likeness(Anchor.at(text, span)), default=None)

    def _likeness(self, other: "Anchor") -> tuple[int, int]:
        shared = Postfix.similarity(self.before, other.before) + Prefix.similarity(self.after, other.after)
        return shared, -abs(self.start - other.start)


def _unspaced(text: str) -> str:
    return "".join(text.split())
