"""The section that a place in the text belongs to, according to the spaCy readings together."""

from collections import Counter
from collections.abc import Iterable

from extraction.claims import Reading, Topic


class Sections:
    def __init__(self, readings: Iterable[Reading]) -> None:
        # Latest first: where a column's section runs around another one, the inner one holds.
        self._readings = [sorted(r.sections, key=lambda s: s.span, reverse=True) for r in readings]

    def topic_at(self, offset: int) -> Topic | None:
        """The topic that most readings give, or None where they are silent or evenly split."""
        around = ((s.topic for s in own if s.span.start <= offset < s.span.end) for own in self._readings)
        ranked = Counter(topic for topics in around if (topic := next(topics, None))).most_common(2)
        if not ranked or (len(ranked) == 2 and ranked[0][1] == ranked[1][1]):
            return None
        return ranked[0][0]

    def has(self, topic: Topic) -> bool:
        return any(section.topic is topic for own in self._readings for section in own)
