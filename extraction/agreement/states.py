"""Turns a contest into a fact, verified or unstable."""

from collections import Counter
from collections.abc import Iterator, Sequence

from extraction.agreement import flags
from extraction.agreement.contests import Contest, group_by_value, names, sound
from extraction.agreement.panel import CLEAR_MAJORITY, Panel
from extraction.claims import Reader
from extraction.document import Document
from extraction.facts import Alternative, Fact, Flag, State, Vote
from extraction.grounding.evidence import Evidence
from extraction.values import canonical_of


def settle(document: Document, contest: Contest, panel: Panel, entry: str | None) -> Fact:
    best = _representative(contest.support)
    reasons = tuple(dict.fromkeys(_reasons(contest, panel)))
    rivals = sorted(group_by_value(contest.rivals), key=lambda same: -panel.weight(names(same)))
    return Fact(
        kind=best.kind,
        entry=entry,
        value=best.value,
        quote=document.quote(best.span),
        span=best.span,
        boxes=document.boxes(best.span),
        state=State.UNSTABLE if reasons else State.VERIFIED,
        flags=reasons,
        votes=tuple(_votes(contest, panel)),
        alternatives=tuple(_alternative(document, same, best) for same in rivals),
        canonical=best.claim.canonical or canonical_of(best.kind, best.value),
    )


def _reasons(contest: Contest, panel: Panel) -> Iterator[Flag]:
    yield from (flag for item in contest.support for flag in item.flags)
    agreeing = names(contest.support)
    if panel.weight(agreeing) < CLEAR_MAJORITY * panel.weight(names(sound(contest.rivals)) - agreeing):
        yield flags.DISAGREEMENT
    if not panel.spacy_readings(agreeing):
        yield flags.MODEL_ONLY
    elif not panel.has_quorum(agreeing):
        yield flags.ONE_READING if len(agreeing) > 1 else flags.ONE_READING_ALONE


def _votes(contest: Contest, panel: Panel) -> Iterator[Vote]:
    agreeing = names(contest.support)
    said = {item.reading: item.value for item in (*contest.rivals, *contest.support)}
    for reading in panel.readings:
        name = reading.name
        yield Vote(name, reading.reader, said.get(name), name in agreeing, reading.failure is not None)


def _alternative(document: Document, same: Sequence[Evidence], winner: Evidence) -> Alternative:
    best = _representative(sound(same) or same)
    return Alternative(
        value=best.value,
        quote=document.quote(best.span),
        span=best.span,
        boxes=document.boxes(best.span),
        readings=tuple(sorted(names(same))),
        flags=best.flags if best.kind is winner.kind else (*best.flags, flags.other_kind(best.kind)),
    )


def _representative(same: Sequence[Evidence]) -> Evidence:
    """The place to highlight. spaCy's comes first, so that highlights stay put as model runs arrive."""
    pointing = Counter(item.span for item in same if item.reader is Reader.SPACY)
    return min(same, key=lambda item: (-pointing[item.span], item.span))
