"""`Document` to readings, with spaCy. `reader.read_with_spacy` is the way in."""

from extraction.version import reader_version

VERSION = reader_version()  # stored with each extraction
