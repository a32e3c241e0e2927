"""Facts as they read once the text is covered."""

from dataclasses import replace

from extraction.facts import Alternative, Fact
from extraction.masking.text import BLOCK, IDENTITY, is_mostly_covered


def cover_fact(fact: Fact, text: str) -> Fact | None:
    """`text` is the covered one. None for a fact of which nothing worth showing is left."""
    quote = text[fact.span.start : fact.span.end]
    if fact.kind in IDENTITY or is_mostly_covered(quote):
        return None
    if quote != fact.quote:
        if fact.kind.is_date:
            return None
        fact = replace(fact, value=" ".join(quote.split()), quote=quote, canonical=None)
    others = tuple(each for each in fact.alternatives if _is_readable(each, text))
    shown = {None, fact.value, *(each.value for each in others)}
    return replace(
        fact,
        alternatives=others,
        votes=tuple(
            vote if vote.value in shown else replace(vote, value=_unless_covered(vote.value or "", text))
            for vote in fact.votes
        ),
    )


def _is_readable(other: Alternative, text: str) -> bool:
    return text[other.span.start : other.span.end] == other.quote


def _unless_covered(words: str, text: str) -> str:
    return words if " ".join(words.split()) in " ".join(text.split()) else BLOCK * 3
