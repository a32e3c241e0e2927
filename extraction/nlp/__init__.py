"""`Document` to readings, with spaCy. `reader.read_with_spacy` is the way in."""
