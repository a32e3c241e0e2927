"""Imported by the read worker before it forks.

spaCy's pipeline takes seconds to build. Built here, every child shares it and no upload waits for it.
"""

from extraction.nlp.reader import read_with_spacy
from extraction.reading.formats import read_document

read_with_spacy(read_document(b"Experience\nCook, May 2019 - June 2020\nSkills\nBaking\n"))
