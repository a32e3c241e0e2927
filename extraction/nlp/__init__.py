"""`Document` to claims, by rules. `rules.read_with_rules` is the way in."""

# Stored with each extraction. Raise it when a change to the reader or its data can change facts.
VERSION = "1"
