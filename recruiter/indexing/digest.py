"""A short form of a resume's facts. A page of the grid shows fifty resumes, and full records are large."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from extraction import facts
from extraction.claims import Entry
from extraction.document import Document, Span
from recruiter.models import Fact


class CurrentFact(Protocol):
    """A fact with its state after any decisions, whether or not it is saved yet."""

    @property
    def evidence(self) -> facts.Fact: ...
    @property
    def state(self) -> str: ...
    @property
    def reported(self) -> bool: ...


class IndexedFact(NamedTuple):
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
_FACTS = "briefs"  # the key in stored records


@dataclass(frozen=True, slots=True)
class Digest:
    facts: list[IndexedFact]
    entries: dict[str, Span]
    wraps: list[int]  # the line breaks that fall inside a paragraph

    @classmethod
    def of(cls, facts: Iterable[CurrentFact], entries: Sequence[Entry], document: Document) -> "Digest":
        indexed = [each for fact in facts for each in indexed_facts(fact)]
        return cls(
            sorted(indexed, key=lambda fact: fact.start),
            {each.key: each.span for each in entries},
            [line.start - 1 for line in document.lines[1:] if line.wrapped],
        )

    @classmethod
    def load(cls, record: dict[str, Any]) -> "Digest":
        entries = {key: Span(start, end) for key, start, end in record["entries"]}
        return cls(list(map(IndexedFact._make, record[_FACTS])), entries, record["wraps"])

    def record(self) -> dict[str, Any]:
        # A list, because jsonb does not keep the order of keys.
        entries = [(key, *span) for key, span in self.entries.items()]
        return {_FACTS: self.facts, "entries": entries, "wraps": self.wraps}


def indexed_facts(fact: CurrentFact) -> Iterator[IndexedFact]:
    if fact.state == Fact.State.REJECTED:
        return
    unstable = fact.state == Fact.State.UNSTABLE
    doubt = "reported" if fact.reported else "unstable" if unstable else ""
    evidence, entry = fact.evidence, fact.evidence.entry or ""
    yield IndexedFact(evidence.kind, entry, evidence.value, *evidence.span, doubt)
    for other in evidence.alternatives if unstable else ():
        yield IndexedFact(evidence.kind, entry, other.value, *other.span, ANOTHER_READING)
