"""A resume's facts in brief. A page of the grid needs fifty resumes', and the full records are large."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from extraction import facts
from extraction.claims import Entry
from extraction.document import Document, Span
from recruiter.models import Fact


class Stated(Protocol):
    """A fact as it stands, saved or about to be."""

    @property
    def evidence(self) -> facts.Fact: ...
    @property
    def state(self) -> str: ...
    @property
    def reported(self) -> bool: ...


class Brief(NamedTuple):
    """A fact, or a value that competes with one."""

    kind: str
    entry: str
    value: str
    start: int
    end: int
    doubt: str  # "unstable", "reported", "another reading", or empty for a fact that stands

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


ANOTHER_READING = "another reading"


@dataclass(frozen=True, slots=True)
class Digest:
    briefs: list[Brief]
    entries: dict[str, Span]
    wraps: list[int]  # the line breaks that fall inside a paragraph

    @classmethod
    def of(cls, facts: Iterable[Stated], entries: Sequence[Entry], document: Document) -> "Digest":
        briefs = [brief for fact in facts for brief in briefs_of(fact)]
        return cls(
            sorted(briefs, key=lambda brief: brief.start),
            {each.key: each.span for each in entries},
            [line.start - 1 for line in document.lines[1:] if line.wrapped],
        )

    @classmethod
    def load(cls, record: dict[str, Any]) -> "Digest":
        entries = {key: Span(start, end) for key, start, end in record["entries"]}
        return cls(list(map(Brief._make, record["briefs"])), entries, record["wraps"])

    def record(self) -> dict[str, Any]:
        # A list, because jsonb does not keep the order of keys.
        entries = [(key, *span) for key, span in self.entries.items()]
        return {"briefs": self.briefs, "entries": entries, "wraps": self.wraps}


def briefs_of(fact: Stated) -> Iterator[Brief]:
    if fact.state == Fact.State.REJECTED:
        return
    unstable = fact.state == Fact.State.UNSTABLE
    doubt = "reported" if fact.reported else "unstable" if unstable else ""
    evidence, entry = fact.evidence, fact.evidence.entry or ""
    yield Brief(evidence.kind, entry, evidence.value, *evidence.span, doubt)
    for other in evidence.alternatives if unstable else ():
        yield Brief(evidence.kind, entry, other.value, *other.span, ANOTHER_READING)
