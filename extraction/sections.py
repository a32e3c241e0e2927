"""The section that a place in the text belongs to, according to the rules and the trained reader."""

from collections.abc import Iterable

from extraction.claims import Reader, Reading, Topic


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
        return [topic for topics in around if (topic := next(topics, None))]

    def has(self, topic: Topic) -> bool:
        return any(section.topic is topic for own in self._readings for section in own)
