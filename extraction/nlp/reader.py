"""The readings that need no model."""

from extraction.claims import Reading
from extraction.document import Document
from extraction.nlp.rules import read_with_rules
from extraction.skills import Skills
from extraction.trained.reader import shipped_reader


def read_with_spacy(document: Document, skills: Skills | None = None) -> tuple[Reading, ...]:
    """The rules' reading and the trained reader's. `skills` replaces the built-in skill vocabulary."""
    return read_with_rules(document, skills), shipped_reader().read(document)
