"""The readings that need no model."""

from extraction.claims import Reading
from extraction.document import Document
from extraction.nlp.rules import read_with_rules
from extraction.skills import Skills


def read_with_spacy(document: Document, skills: Skills | None = None) -> tuple[Reading, ...]:
    """`skills` replaces the built-in skill vocabulary."""
    return (read_with_rules(document, skills),)
