"""The trained reader, as a component of a spaCy pipeline."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from extraction.claims import Claim, Kind, Reader, Reading, Section
from extraction.document import Document, Span
from extraction.trained import WEIGHTS
from extraction.trained.dates import whole_dates
from extraction.trained.entries import find_entries
from extraction.trained.lexicon import Lexicon
from extraction.trained.network import Chances, Networks
from extraction.trained.spans import Candidate, candidates, without_overlaps
from extraction.trained.tags import TOPICS
from extraction.trained.tokens import TokenLine, hide_name, tokenise
from extraction.values import value_at

TRAINED_READER = "trained_reader"  # the component
_NAME = "trained reader"
_CLAIMED = 0.3  # the likelihood from which a span is claimed, and not only guessed
_PART_OF_NAME = 0.1
_NAME_WITHIN = 1500  # tokens from the start: past a long sidebar, or a cover letter

Doc.set_extension("document", default=None, force=True)
Doc.set_extension("trained_reading", default=None, force=True)


class TrainedReader:
    """Reads `doc._.document`, if it is set, and fills `doc._.trained_reading`."""

    def __init__(self, networks: Sequence[Path]) -> None:
        self._networks = Networks(networks, Lexicon(WEIGHTS))

    def __call__(self, doc: Doc) -> Doc:
        if doc._.document is not None:
            doc._.trained_reading = self.read(doc._.document)
        return doc

    def read(self, document: Document) -> Reading:
        """The name is found first and then hidden, so that no other fact can depend on it."""
        lines = tokenise(document)
        if not lines:
            return Reading(_NAME, Reader.TRAINED, guesses=())
        names = [one for one in self._run(document, _opening(lines))[1] if one.kind is Kind.NAME]
        name = [one for one in sorted(names)[-1:] if one.likelihood >= _CLAIMED]
        if name:
            lines = hide_name(lines, _widest(name[0], names))
        chances, found = self._run(document, lines)
        others = [one for one in found if one.kind is not Kind.NAME]

        chosen = without_overlaps([*name, *(one for one in others if one.likelihood >= _CLAIMED)])
        sections = tuple(_sections(lines, chances, chosen))
        fields = [one for one in chosen if one.kind.entry_type]
        entries = list(find_entries(document, fields, chances.openings, sections))
        claims = [_claim(document, one) for one in _one_location(chosen) if not one.kind.entry_type]
        claims += [_claim(document, one, entry.key) for entry, own in entries for one in own]
        claimed = {(claim.span, claim.likelihood) for claim in claims}
        guesses = [one for one in (*names, *others) if (one.quote, one.likelihood) not in claimed]
        return Reading(
            _NAME,
            Reader.TRAINED,
            tuple(claims),
            tuple(entry for entry, _ in entries),
            sections,
            guesses=tuple(_claim(document, one) for one in guesses),
        )

    def _run(self, document: Document, lines: Sequence[TokenLine]) -> tuple[Chances, list[Candidate]]:
        chances = self._networks(lines)
        found = list(candidates([token for line in lines for token in line.tokens], chances.tags))
        dates = whole_dates(document, (one for one in found if one.kind.is_date))
        whole = (*dates, *(one for one in found if not one.kind.is_date))
        return chances, [one for one in whole if value_at(document, one.kind, one.quote)]


@cache
def shipped_reader() -> TrainedReader:
    return TrainedReader(sorted(WEIGHTS.glob("network-*.onnx")))


@Language.factory(TRAINED_READER)
def _trained_reader(nlp: Language, name: str) -> TrainedReader:
    return shipped_reader()


def _opening(lines: Sequence[TokenLine]) -> Sequence[TokenLine]:
    tokens = 0
    for index, line in enumerate(lines):
        if tokens > _NAME_WITHIN:
            return lines[:index]
        tokens += len(line.tokens)
    return lines


def _widest(name: Candidate, names: Sequence[Candidate]) -> Span:
    """All the words that may belong to the name, since a long one is easily cut short."""
    cuts = (one.span for one in names if one.span.covers(name.span) and one.likelihood >= _PART_OF_NAME)
    return max(cuts, key=lambda span: span.end - span.start)


def _one_location(chosen: list[Candidate]) -> list[Candidate]:
    likeliest = max((one for one in chosen if one.kind is Kind.LOCATION), default=None)
    return [one for one in chosen if one.kind is not Kind.LOCATION or one is likeliest]


def _sections(lines: Sequence[TokenLine], chances: Chances, chosen: Sequence[Candidate]) -> Iterator[Section]:
    """A heading is in no section, unless facts follow it on its line."""
    with_facts = {offset for found in chosen for offset in range(*found.span)}
    topics = [
        None if heading and not any(token.start in with_facts for token in line.tokens) else TOPICS[topic]
        for line, topic, heading in zip(
            lines, chances.topics.argmax(axis=1), chances.headings.argmax(axis=1), strict=True
        )
    ]
    for topic, same in groupby(zip(topics, lines, strict=True), lambda pair: pair[0]):
        own = [line for _, line in same]
        if topic:
            yield Section(topic, Span(own[0].tokens[0].start, own[-1].tokens[-1].end))


def _claim(document: Document, found: Candidate, entry: str | None = None) -> Claim:
    return Claim(found.kind, document.quote(found.quote), entry, found.quote, likelihood=found.likelihood)
