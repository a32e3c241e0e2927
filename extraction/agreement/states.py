"""Turns a contest into a fact, verified or unstable."""

from collections import Counter
from collections.abc import Iterator, Sequence

from extraction.agreement import flags
from extraction.agreement.contests import Contest, group_by_value, names, sound
from extraction.agreement.panel import CLEAR_MAJORITY, QUORUM, Panel
from extraction.claims import Reader
from extraction.document import Document
from extraction.facts import Alternative, Fact, Flag, State, Vote
from extraction.grounding.evidence import Evidence
from extraction.values import canonical_of


def settle(document: Document, contest: Contest, panel: Panel, entry: str | None) -> Fact:
    best = _representative(contest.support)
    reasons = tuple(dict.fromkeys(_reasons(contest, panel)))
    rivals = sorted(group_by_value(contest.rivals), key=lambda same: -panel.weight(same))
    # Only the rules are given the vocabulary that admins have edited.
    canonical = next(filter(None, (item.claim.canonical for item in contest.support)), None)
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
        canonical=canonical or canonical_of(best.kind, best.value),
    )


def _reasons(contest: Contest, panel: Panel) -> Iterator[Flag]:
    yield from (flag for item in contest.support for flag in item.flags)
    agreeing, readers = names(contest.support), {item.reader for item in contest.support}
    against = [item for item in sound(contest.rivals) if item.reading not in agreeing]
    if panel.weight(contest.support) < CLEAR_MAJORITY * panel.weight(against):
        yield flags.OTHER_CUT if all(_is_other_cut(item, contest) for item in against) else flags.DISAGREEMENT
    if readers == {Reader.MODEL}:
        yield flags.MODEL_ONLY
    elif len(panel.voices(contest.support)) < QUORUM:
        yield flags.UNCONFIRMED if len(readers) > 1 else flags.ONE_READER


def _is_other_cut(rival: Evidence, contest: Contest) -> bool:
    """The same field with more words or fewer: "Analyst" and "Analyst, Marine Cargo"."""
    return not rival.kind.is_date and any(
        (item.kind, item.entry) == (rival.kind, rival.entry)
        and (item.span.covers(rival.span) or rival.span.covers(item.span))
        for item in contest.support
    )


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
    """The place to highlight. A model's comes last, so that highlights stay put as its runs arrive."""
    pointing = Counter(item.span for item in same if item.reader is not Reader.MODEL)
    return min(same, key=lambda item: (-pointing[item.span], item.span))
