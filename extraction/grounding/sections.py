"""The section that a place in the text belongs to, according to the spaCy readings together."""

from collections import Counter
from collections.abc import Iterable

from extraction.claims import Reading, Topic


class Sections:
    def __init__(self, readings: Iterable[Reading]) -> None:
        self._sections = [section for reading in readings for section in reading.sections]

    def topic_at(self, offset: int) -> Topic | None:
        """The topic that most readings give, or None where they are silent or evenly split."""
        topics = Counter(s.topic for s in self._sections if s.span.start <= offset < s.span.end)
        ranked = topics.most_common(2)
        if not ranked or (len(ranked) == 2 and ranked[0][1] == ranked[1][1]):
            return None
        return ranked[0][0]

    def has(self, topic: Topic) -> bool:
        return any(section.topic is topic for section in self._sections)
