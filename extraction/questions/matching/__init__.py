"""Finding what a question asks for in passages, with no model: by words, aliases and vectors."""
