"""`Document` to claims, by rules. `rules.read_with_rules` is the way in."""

from extraction.version import reader_version

VERSION = reader_version()  # stored with each extraction
