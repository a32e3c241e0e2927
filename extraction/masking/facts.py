"""Facts as they read once the text is covered."""

import re
from collections.abc import Sequence
from dataclasses import replace

from extraction.facts import Alternative, Fact, Flag
from extraction.masking.text import BLOCK, IDENTITY, is_mostly_covered

_QUOTED = re.compile(r'(?<=").+?(?=")|(?<=“).+?(?=”)')


def cover_fact(fact: Fact, text: str) -> Fact | None:
    """`text` is the covered one. None for a fact of which nothing worth showing is left."""
    quote = text[fact.span.start : fact.span.end]
    if fact.kind in IDENTITY or is_mostly_covered(quote):
        return None
    if quote != fact.quote:
        if fact.kind.is_date:
            return None
        fact = replace(fact, value=" ".join(quote.split()), quote=quote, canonical=None)
    others = [each for each in fact.alternatives if _is_readable(each, text)]
    shown = {None, fact.value, *(each.value for each in others)}
    return replace(
        fact,
        flags=_flags(fact.flags, text),
        alternatives=tuple(replace(each, flags=_flags(each.flags, text)) for each in others),
        votes=tuple(
            vote if vote.value in shown else replace(vote, value=_unless_covered(vote.value or "", text))
            for vote in fact.votes
        ),
    )


def _is_readable(other: Alternative, text: str) -> bool:
    return text[other.span.start : other.span.end] == other.quote


def _flags(flags: Sequence[Flag], text: str) -> tuple[Flag, ...]:
    """A flag may quote what another reader said."""
    return tuple(
        replace(flag, message=_QUOTED.sub(lambda match: _unless_covered(match[0], text), flag.message))
        for flag in flags
    )


def _unless_covered(words: str, text: str) -> str:
    return words if " ".join(words.split()) in " ".join(text.split()) else BLOCK * 3
