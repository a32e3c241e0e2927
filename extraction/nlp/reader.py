"""The readings that need no model."""

from extraction.claims import Reading
from extraction.document import Document
from extraction.nlp.resume import unbroken_text
from extraction.nlp.rules import read_with_rules
from extraction.nlp.terms import run_pipeline
from extraction.skills import Skills, built_in


def read_with_spacy(document: Document, skills: Skills | None = None) -> tuple[Reading, ...]:
    """The rules' reading and the trained reader's. `skills` replaces the built-in skill vocabulary."""
    skills = skills or built_in()
    terms, trained = run_pipeline(unbroken_text(document), skills, document)
    assert trained is not None
    return read_with_rules(document, skills, terms), trained
