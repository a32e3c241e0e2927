"""The trained reader, as a component of a spaCy pipeline."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from extraction.claims import Claim, Kind, Reader, Reading, Section
from extraction.dates import find_periods
from extraction.document import Document, Span
from extraction.trained import WEIGHTS
from extraction.trained.entries import find_entries
from extraction.trained.lexicon import Lexicon
from extraction.trained.network import Chances, Network
from extraction.trained.spans import Candidate, candidates, without_overlaps
from extraction.trained.tags import TOPICS
from extraction.trained.tokens import TokenLine, hide_name, tokenise
from extraction.values import value_at

NAME = "trained reader"
_CLAIMED = 0.3  # the likelihood from which a span is claimed, and not only guessed
_NAME_WITHIN = 1500  # tokens from the start: past a long sidebar, or a cover letter

Doc.set_extension("document", default=None, force=True)
Doc.set_extension("trained_reading", default=None, force=True)


class TrainedReader:
    """Reads `doc._.document`, whose text is the doc's, and fills `doc._.trained_reading`."""

    def __init__(self, network: Path) -> None:
        self._network = Network(network, Lexicon(WEIGHTS))

    def __call__(self, doc: Doc) -> Doc:
        doc._.trained_reading = self.read(doc._.document)
        return doc

    def read(self, document: Document) -> Reading:
        """The name is found first and then hidden, so that no other fact can depend on it."""
        lines = tokenise(document)
        if not lines:
            return Reading(NAME, Reader.TRAINED, guesses=())
        names = [found for found in self._run(_opening(lines))[1] if found.kind is Kind.NAME]
        name = [found for found in names[:1] if found.likelihood >= _CLAIMED]
        if name:
            lines = hide_name(lines, name[0].span)
        chances, found = self._run(lines)
        others = [_whole_date(document, other) for other in found if other.kind is not Kind.NAME]
        valid = {own: whole for own, whole in others if value_at(document, whole.kind, whole.span)}

        best = without_overlaps([*name, *(own for own in valid if own.likelihood >= _CLAIMED)])
        chosen = [valid.get(own, own) for own in best]
        sections = tuple(_sections(lines, chances, chosen))
        fields = [one for one in chosen if one.kind.entry_type]
        entries = list(find_entries(document, fields, chances.openings, sections))
        claims = [_claim(document, one) for one in _one_location(chosen) if not one.kind.entry_type]
        claims += [_claim(document, one, entry.key) for entry, own in entries for one in own]
        claimed = {(claim.span, claim.likelihood) for claim in claims}
        guesses = [one for one in (*names, *valid.values()) if (one.span, one.likelihood) not in claimed]
        return Reading(
            NAME,
            Reader.TRAINED,
            tuple(claims),
            tuple(entry for entry, _ in entries),
            sections,
            guesses=tuple(_claim(document, one) for one in guesses),
        )

    def _run(self, lines: Sequence[TokenLine]) -> tuple[Chances, list[Candidate]]:
        chances = self._network(lines)
        return chances, candidates([token for line in lines for token in line.tokens], chances.tags)


@Language.factory("trained_reader", default_config={"network": str(WEIGHTS / "network.onnx")})
def _trained_reader(nlp: Language, name: str, network: str) -> TrainedReader:
    return TrainedReader(Path(network))


def _opening(lines: Sequence[TokenLine]) -> Sequence[TokenLine]:
    tokens = 0
    for index, line in enumerate(lines):
        if tokens > _NAME_WITHIN:
            return lines[:index]
        tokens += len(line.tokens)
    return lines


def _whole_date(document: Document, found: Candidate) -> tuple[Candidate, Candidate]:
    """The network marks the "Jun" of "Jun – Aug 2019", and the quote needs the year too."""
    start, end = found.span
    if found.kind is Kind.JOB_START and end - start < 12 and not value_at(document, found.kind, found.span):
        for period in find_periods(document.text[start : end + 30]):
            if period.first.span.start == 0:
                return found, found._replace(span=Span(start, start + period.first.span.end))
    return found, found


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
    return Claim(found.kind, document.quote(found.span), entry, found.span, likelihood=found.likelihood)
