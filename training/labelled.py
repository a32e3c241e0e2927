"""Examples from resumes and their label files, whose format is in docs/accuracy.md."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from extraction.claims import Kind, Topic
from extraction.document import Document, Span
from extraction.trained.tags import Opening
from training.examples import Example, Mark, Section, marked_lines
from training.places import Places, digest

Json = dict[str, Any]

_ENTRIES = {
    "jobs": (Topic.JOBS, {"employer": Kind.JOB_EMPLOYER, "title": Kind.JOB_TITLE}),
    "education": (
        Topic.EDUCATION,
        {"institution": Kind.EDUCATION_INSTITUTION, "degree": Kind.EDUCATION_DEGREE},
    ),
}
_DATES = {"start": Kind.JOB_START, "end": Kind.JOB_END}
_ORGANISATIONS = (Kind.JOB_EMPLOYER, Kind.EDUCATION_INSTITUTION)
_LISTS = {
    "emails": (Kind.EMAIL, Topic.CONTACT),
    "phones": (Kind.PHONE, Topic.CONTACT),
    "certifications": (Kind.CERTIFICATION, Topic.CERTIFICATIONS),
    "languages": (Kind.LANGUAGE, Topic.LANGUAGES),
    "skills": (Kind.SKILL, Topic.SKILLS),
}
_ONLY_IN_EXTRAS = frozenset({Kind.LOCATION, Kind.LINK, Kind.AWARD, Kind.PROJECT, Kind.PUBLICATION})
_FAR = 8  # lines; a place in the wrong section counts as this far away


class Extra(NamedTuple):
    """A label that the label files have no key for: where a section starts, a location, an award."""

    what: str  # a kind, or "heading" or "section" and its topics
    line: int  # where it stood when it was labelled
    digest: str


def load_extras(path: Path) -> dict[str, list[Extra]]:
    extras = defaultdict(list)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            extras[row["file"]].append(Extra(row["what"], int(row["line"]), row["digest"]))
    return dict(extras)


def labelled_example(document: Document, labels: Json, extras: Sequence[Extra] = ()) -> Example:
    marker = _Marker(document, dict(_sections(document, extras)))
    marker.mark_name(labels["name"])
    for key, (topic, fields) in _ENTRIES.items():
        marker.mark_entries(labels[key], topic, fields | _DATES)
    for key, (kind, topic) in _LISTS.items():
        marker.mark_list(kind, topic, labels[key] or [])
    for extra in extras:
        if extra.what in _ONLY_IN_EXTRAS:
            marker.mark_extra(extra)
    for key, values in labels.get("optional", {}).items():
        marker.mark_list(*_LISTS[key], values, optional=True)
    unlabelled = frozenset() if extras else _ONLY_IN_EXTRAS
    lines = list(marked_lines(document, marker.marks.items(), marker.sections))
    return Example(labels["language"], lines, unlabelled)


def _sections(document: Document, extras: Sequence[Extra]) -> Iterator[tuple[int, Section]]:
    digests = [digest(document.quote(line.span)) for line in document.lines]
    for extra in extras:
        start, _, topics = extra.what.partition(" ")
        same = [index for index, own in enumerate(digests) if own == extra.digest]
        if topics and same:
            line = document.lines[min(same, key=lambda index: abs(index - extra.line))]
            yield line.start, Section(tuple(map(Topic, topics.split("+"))), start == "heading")


class _Marker:
    def __init__(self, document: Document, sections: dict[int, Section]) -> None:
        self.marks: dict[Span, Mark] = {}
        self.sections = sections
        self._document, self._places = document, Places(document)
        self._taken: set[int] = set()
        self._entries = 0

    def mark_name(self, name: str | list[str] | None) -> None:
        """The largest is the name. Others, in a footer or a list of authors, teach nothing."""
        places = self._places.of(Kind.NAME, name) if name else []
        by_size = sorted(places, key=lambda span: -self._document.lines_of(span)[0].words[0].style.size)
        for rank, span in enumerate(by_size):
            self._add(span, Mark(Kind.NAME, optional=rank > 0))

    def mark_entries(self, entries: Sequence[Json], topic: Topic, kinds: dict[str, Kind]) -> None:
        previous = 0
        for entry in entries:
            places = {k: self._places.of(k, entry[key]) for key, k in kinds.items() if entry.get(key)}
            anchors = [span for spans in places.values() for span in spans if self._is_free(span)]
            tries = (self._around(anchor, places, topic, previous) for anchor in anchors)
            _, fields = min(tries, key=lambda attempt: attempt[0], default=(0, {}))
            own = sorted(span for span in fields if span not in self.marks)
            self._entries += 1
            for span in own:
                opens = Opening.NEW_ENTRY if len(own) == len(fields) else Opening.NEW_ROLE
                opening = opens if span == own[0] else Opening.SAME_ENTRY
                self._add(span, Mark(fields[span], self._entries, opening, bool(entry.get("optional"))))
            previous = own[0].start if own else previous

    def mark_list(
        self, kind: Kind, topic: Topic, values: Sequence[str | list[str]], *, optional: bool = False
    ) -> None:
        """Each value wherever it is an item of its own section, or else at its likeliest place."""
        found = [self._places.of(kind, value) for value in values]
        lines = [{self._line(span) for span in spans} for spans in found]

        def neighbours(span: Span) -> int:
            return sum(any(abs(line - self._line(span)) <= 2 for line in own) for own in lines)

        for spans in sorted(filter(None, found), key=lambda spans: spans[0].start - spans[0].end):
            free = [span for span in spans if self._is_free(span)]
            items = [s for s in free if topic in self._topics(s) and self._places.is_item(s)]
            likeliest = sorted(
                free,
                key=lambda s: (topic not in self._topics(s), not self._places.is_item(s), -neighbours(s)),
            )
            for span in items or likeliest[:1]:
                self._add(span, Mark(kind, optional=optional))

    def mark_extra(self, extra: Extra) -> None:
        places = self._places.of_digest(extra.digest)
        if places:
            self._add(
                min(places, key=lambda span: abs(self._line(span) - extra.line)), Mark(Kind(extra.what))
            )

    def _around(
        self, anchor: Span, places: dict[Kind, list[Span]], topic: Topic, previous: int
    ) -> tuple[float, dict[Span, Kind]]:
        """The fields that stand nearest to a place, and how far they are from being one entry."""

        def distance(kind: Kind, span: Span) -> float:
            lines = abs(self._line(span) - self._line(anchor)) + abs(span.start - anchor.start) / 1000
            if span in self.marks:  # the employer above several roles, however far above
                return min(lines, 2) + 3 + lines / 100
            in_prose = not kind.is_date and not self._places.is_item(span)
            at_home = topic in self._topics(span) or not self.sections
            return min(lines, 2 * _FAR) + lines / 100 + 1.5 * in_prose + _FAR * (not at_home)

        def is_usable(kind: Kind, span: Span) -> bool:
            shared = kind in _ORGANISATIONS and span in self.marks and self.marks[span].kind is kind
            return (shared or self._is_free(span)) and not any(map(span.overlaps, fields))

        fields: dict[Span, Kind] = {}
        total = 1.0 * (anchor.start < previous)
        for kind, spans in places.items():
            usable = [(distance(kind, span), span) for span in spans if is_usable(kind, span)]
            cost, span = min(usable, default=(3 * _FAR, anchor))
            total += cost
            if usable and (cost < 2 * _FAR or not kind.is_date):
                fields[span] = kind
        return total, fields

    def _add(self, span: Span, mark: Mark) -> None:
        if self._is_free(span):
            self.marks[span] = mark
            self._taken.update(range(*span))

    def _is_free(self, span: Span) -> bool:
        return self._taken.isdisjoint(range(*span))

    def _line(self, span: Span) -> int:
        return self._document.line_index(span.start)

    def _topics(self, span: Span) -> tuple[Topic, ...]:
        start = max((start for start in self.sections if start <= span.start), default=None)
        return () if start is None else self.sections[start].topics
