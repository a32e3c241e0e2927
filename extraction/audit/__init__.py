"""How much the facts move, and for what reasons. Importing any module here loads neither spaCy nor openai."""
