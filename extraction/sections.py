"""The section that a place in the text belongs to, according to the rules and the trained reader."""

from collections.abc import Iterable

from extraction.claims import Reader, Reading, Topic

_HEADING = 60  # characters, at most


class Sections:
    def __init__(self, readings: Iterable[Reading]) -> None:
        # The trained reader first: it knows a section by its content too, and not only by its heading.
        ordered = sorted(readings, key=lambda reading: reading.reader is not Reader.TRAINED)
        # Latest first: where a column's section runs around another one, the inner one holds.
        self._readings = [sorted(r.sections, key=lambda s: s.span, reverse=True) for r in ordered]

    def topic_at(self, offset: int) -> Topic | None:
        """The likelier topic, or None on a heading and where the readers are silent."""
        return next(iter(self.topics_at(offset)), None)

    def topics_at(self, offset: int) -> list[Topic]:
        """What each reader says, the likelier first."""
        around = ((s.topic for s in own if s.span.start <= offset < s.span.end) for own in self._readings)
        topics = [next(own, None) for own in around]
        # In plain text the trained reader takes a heading for part of its section, and the rules know better.
        if (
            topics
            and not topics[-1]
            and any(0 < s.span.start - offset <= _HEADING for s in self._readings[-1])
        ):
            return []
        return [topic for topic in topics if topic]

    def has(self, topic: Topic) -> bool:
        return any(section.topic is topic for own in self._readings for section in own)
