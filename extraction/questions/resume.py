"""All that is needed of one resume to answer any question, so that the file is never read again."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from extraction.claims import EntryType, Kind
from extraction.document import Span
from extraction.facts import Fact, State
from extraction.questions.matching.index import Index
from extraction.questions.matching.words import language_of, split_words
from extraction.questions.passages import Passage
from extraction.questions.vectors import Vectors, read_vectors

_SAMPLE = 300  # words from which the language is told


@dataclass(frozen=True, slots=True)
class DatedEntry:
    """A job or a degree. Dates are the values of its facts: "2019", "2019-06" or "present"."""

    key: str
    type: EntryType
    span: Span  # of its title or degree, or else of another of its facts
    quote: str  # the text at `span`
    title: str = ""  # or the degree
    employer: str = ""  # or the institution
    start: str | None = None
    end: str | None = None
    unstable: bool = False  # one of its dates is


@dataclass(frozen=True)
class Resume:
    passages: tuple[Passage, ...]
    entries: tuple[DatedEntry, ...]
    received: date  # what "present" means
    vectors: bytes | None = field(default=None, repr=False)
    _indexes: dict[str, Index] = field(default_factory=dict, init=False, repr=False, compare=False)

    def index(self, language: str) -> Index:
        if language not in self._indexes:
            self._indexes[language] = Index(self.words, language)
        return self._indexes[language]

    @cached_property
    def texts(self) -> list[str]:
        return [passage.text for passage in self.passages]

    @cached_property
    def words(self) -> list[list[str]]:
        return [split_words(text) for text in self.texts]

    @cached_property
    def language(self) -> str:
        words = [word for passage in self.words for word in passage]
        return language_of(words[:: len(words) // _SAMPLE + 1])

    @cached_property
    def encoded(self) -> Vectors | None:
        vectors = None if self.vectors is None else read_vectors(self.vectors)
        if vectors and len(vectors.passages) != len(self.passages):
            raise ValueError("The vectors were made from other passages.")
        return vectors


def dated_entries(facts: Iterable[Fact]) -> tuple[DatedEntry, ...]:
    fields: defaultdict[tuple[str, EntryType], dict[Kind, Fact]] = defaultdict(dict)
    for fact in facts:
        if fact.entry and fact.kind.entry_type:
            fields[fact.entry, fact.kind.entry_type][fact.kind] = fact
    return tuple(_entry(key, type, own) for (key, type), own in fields.items())


def _entry(key: str, type: EntryType, facts: dict[Kind, Fact]) -> DatedEntry:
    title = facts.get(Kind.JOB_TITLE) or facts.get(Kind.EDUCATION_DEGREE)
    employer = facts.get(Kind.JOB_EMPLOYER) or facts.get(Kind.EDUCATION_INSTITUTION)
    start, end = (facts.get(Kind(f"{type}.{edge}")) for edge in ("start", "end"))
    shown = title or employer or next(iter(facts.values()))
    return DatedEntry(
        key,
        type,
        shown.span,
        shown.quote,
        title=title.value if title else "",
        employer=employer.value if employer else "",
        start=start.value if start else None,
        end=end.value if end else None,
        unstable=any(fact.state is State.UNSTABLE for fact in (start, end) if fact),
    )
