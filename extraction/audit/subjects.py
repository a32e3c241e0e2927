"""The resumes that an audit edits. Each is parsed, and gets a line about a car for the placebo edit."""

from collections.abc import Iterator
from dataclasses import dataclass

from extraction.audit.rewriting import extended
from extraction.claims import Kind
from extraction.document import Document, Line
from extraction.facts import Fact, State
from extraction.headings import named_topics
from extraction.pipeline import extract_document

CAR = "I drive a blue car."
USUAL_NUMBER, MOST = 12, 200  # of resumes in an audit


@dataclass(frozen=True, slots=True)
class Subject:
    number: int  # its place in the audit, which picks its new names and universities
    document: Document
    facts: tuple[Fact, ...]  # by spaCy alone, to tell an edit where to go

    def verified(self, *kinds: Kind) -> Iterator[Fact]:
        return (fact for fact in self.facts if fact.kind in kinds and fact.state is State.VERIFIED)


def subject(number: int, document: Document) -> Subject:
    body = _body_line(document)
    heading = next((line for line in document.lines if named_topics(document.quote(line.span))), body)
    title = "INTERESTS" if document.quote(heading.span).isupper() else "Interests"
    document = extended(document, [(title, heading), (CAR, body)])
    return Subject(number, document, extract_document(document).checked.facts)


def generated(number: int) -> bytes:
    """The same fictional resume for the same number, so that two audits can be compared."""
    from extraction.samples.generate import generate

    return generate(number).data


def _body_line(document: Document) -> Line:
    return max(document.lines, key=lambda line: line.end - line.start)
