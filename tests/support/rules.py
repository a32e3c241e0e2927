"""What the rules alone claim about a resume, in the shape that `pages.values` and `pages.entries` take."""

from types import SimpleNamespace

from extraction.nlp.rules import read_with_rules
from extraction.reading.formats import read_document
from extraction.values import value_at


def claims_of(resume):
    """`resume` is a file's bytes, or the text of a plain text file."""
    data = resume if isinstance(resume, bytes) else "\n".join(map(str.strip, resume.split("\n"))).encode()
    document = read_document(data)
    return [
        SimpleNamespace(
            kind=c.kind, entry=c.entry, canonical=c.canonical, value=value_at(document, c.kind, c.span)
        )
        for c in read_with_rules(document).claims
    ]
