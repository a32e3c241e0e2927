"""`Document` to readings, with spaCy. `reader.read_with_spacy` is the way in."""

# Stored with each extraction. Raise it when a change to the reader or its data can change facts.
VERSION = "1"
