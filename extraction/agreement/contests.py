"""Sorts evidence into contests: for each fact, the best supported value and what competes with it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from extraction.agreement.panel import Panel
from extraction.claims import Field, Kind, Reader
from extraction.facts import Discard
from extraction.grounding.evidence import Evidence
from extraction.values import comparable

_SINGLE = (Kind.NAME, Kind.LOCATION)
# Words can be one of these and something else too: a title may name a skill, and an employer be a link.
_OVERLAYS = (Kind.SKILL_MENTION, Kind.LINK, Kind.LOCATION)
_TOLERATED_MISTAKES = 0.2


@dataclass(slots=True)
class Contest:
    support: list[Evidence]
    rivals: list[Evidence] = field(default_factory=list)


def find_contests(evidence: Iterable[Evidence], panel: Panel) -> list[Contest]:
    """Values take their field and their words in order of support; the rest become their rivals."""
    by_field: dict[Hashable, Contest] = {}
    at_offset: dict[int, list[Contest]] = defaultdict(list)
    losers: list[Evidence] = []

    def holding_words_of(item: Evidence) -> list[Contest]:
        overlapped = {id(c): c for offset in range(*item.span) for c in at_offset.get(offset, ())}
        return [contest for contest in overlapped.values() if _excludes(contest, item)]

    for same in sorted(group_by_value(evidence), key=lambda same: _rank(same, panel)):
        free: list[Evidence] = []
        for item in same:
            (losers if _field(item) in by_field or holding_words_of(item) else free).append(item)
        if free:
            contest = by_field[_field(free[0])] = Contest(sound(free) or free)
            for offset in {offset for item in sound(free) for offset in range(*item.span)}:
                at_offset[offset].append(contest)

    for item in losers:
        own = by_field.get(_field(item))
        if own is None:
            for contest in holding_words_of(item):
                contest.rivals.append(item)
        elif value_key(item) != value_key(own.support[0]):
            own.rivals.append(item)
    return list(by_field.values())


def find_erratic_runs(
    contests: Sequence[Contest], discards: Sequence[Discard], panel: Panel
) -> frozenset[str]:
    """Runs that often quote what isn't there, or contradict what both built-in readers agree on."""
    mistakes = {(discard.reading, discard.claim) for discard in discards}
    for contest in contests:
        if panel.voices(sound(contest.support)) >= {Reader.RULES, Reader.TRAINED}:
            mistakes |= {(item.reading, item.claim) for item in contest.rivals if _is_apart(item, contest)}
    counts = Counter(name for name, _ in mistakes)
    return frozenset(
        run.name
        for run in panel.readings
        if run.reader is Reader.MODEL
        and counts[run.name] > max(1, _TOLERATED_MISTAKES * len(set(run.claims)))
    )


def group_by_value(evidence: Iterable[Evidence]) -> list[list[Evidence]]:
    groups: dict[Hashable, list[Evidence]] = defaultdict(list)
    for item in evidence:
        groups[value_key(item)].append(item)
    return list(groups.values())


def value_key(item: Evidence) -> tuple[Kind, int | None, str]:
    return item.kind, item.entry, comparable(item.kind, item.value)


def sound(evidence: Iterable[Evidence]) -> list[Evidence]:
    return [item for item in evidence if not item.flags]


def names(evidence: Iterable[Evidence]) -> set[str]:
    return {item.reading for item in evidence}


def _is_apart(rival: Evidence, contest: Contest) -> bool:
    """A longer or shorter quote of the same field proves nothing: the others may have cut it wrong."""
    return not any(item.kind is rival.kind and item.span.overlaps(rival.span) for item in contest.support)


def _field(item: Evidence) -> Hashable:
    """What can have only one value. Each item of a list is a field of its own."""
    return (item.kind, item.entry) if item.kind.entry_type or item.kind in _SINGLE else value_key(item)


def _rank(same: Sequence[Evidence], panel: Panel) -> tuple[object, ...]:
    """Best first. Between equals, more readings win, then the earlier and longer quote."""
    first = min(same, key=lambda item: item.span).span
    weights = -panel.weight(sound(same)), -panel.weight(same), -len(names(same))
    return *weights, first.start, -first.end, same[0].kind


def _excludes(contest: Contest, item: Evidence) -> bool:
    """Whether words that the contest's value stands on cannot also be the item."""
    holder = contest.support[0]
    overlapping = (other for other in contest.support if other.span.overlaps(item.span))
    # A range whose year is written once is the quote of its start, and holds its end.
    if (item.reader is not Reader.MODEL or item.kind.is_date) and item.reading in names(overlapping):
        return False
    if holder.kind is item.kind:
        # Of the fields, only an employer or a school can serve two entries.
        once = item.kind.entry_type and item.kind.field is not Field.ORGANISATION and not item.flags
        return holder.entry == item.entry or bool(once)
    return holder.kind not in _OVERLAYS and item.kind not in _OVERLAYS
