"""Where one job or degree ends and the next begins.

Every way of cutting a section is scored, by how much each piece looks like one entry and by the
signs at each cut. The best total wins. The weights only have to rank those ways.
"""

import math
from collections.abc import Callable
from itertools import takewhile
from statistics import median

from extraction.document import Span
from extraction.nlp.clues import FAIR
from extraction.nlp.resume import Resume
from extraction.nlp.tiers import Tier

_HEAD_ROWS = 5
_MOST_HEAD_LIKE = 30  # rows in one entry that are not plainly description
_MOST_PLAUSIBLE = 2.501  # what `_plausibility` gives a perfect entry, and a little for rounding
_FURTHER_RANGE = 4  # the cost of each period after an entry's first
CutScore = Callable[[int], float]


def head_of(tiers: list[Tier]) -> list[Tier]:
    """The rows above the description, and any below that label themselves: "Position: Porter"."""
    top = list(takewhile(lambda tier: tier.is_head, tiers[:_HEAD_ROWS]))
    later = [tier for tier in tiers[len(top) :] if tier.is_labelled]
    if top and not later and not any(phrase.role for tier in top for phrase in tier.fields):
        # hh.ru lists the employer's industries first, and then the title in larger type.
        size = min(tier.row[-1].look.size for tier in top)
        titled = (tier for tier in tiers[len(top) : len(top) + 6] if tier.fields and tier.fields[0].role)
        later = [tier for tier in titled if tier.fields[0].look.size > size + 1][:1]
    return top + later


def _values(tier: Tier) -> list[str]:
    return [date.value for period in tier.periods for date in (period.first, period.last) if date]


def _dating(tiers: list[Tier], head: list[Tier], *, studies: bool, one_role: bool) -> float:
    dated = [tier for tier in tiers if tier.periods]
    if not dated:
        return 0.0
    if not studies and one_role:  # a 職務経歴書 repeats the employer's period in the table under it
        dated[1:] = [tier for tier in dated[1:] if not tier.has_range or _values(tier) != _values(dated[0])]
    ranges = sum(tier.has_range for tier in dated)
    score = 0.5 if dated[0] not in head else 2.0 if ranges or studies else 1.2
    return score - _FURTHER_RANGE * max(ranges - 1, 0) - 1.5 * (len(dated) - max(ranges, 1))


def _plausibility(tiers: list[Tier], studies: bool) -> float:
    """An entry has one role, one organisation and one period, above its description."""
    head = head_of(tiers)
    roles = sum(any(phrase.role >= FAIR for phrase in tier.fields) for tier in head)
    orgs = sum(any(phrase.org >= FAIR for phrase in tier.fields) for tier in head)
    fields = sum(len(tier.fields) for tier in head)
    score = -2.6 + 1.3 * bool(roles) + 1.0 * bool(orgs) + (0.4 * min(fields, 2) if fields else -3)
    score -= (1.5 if studies else 0.4) * (max(roles - 1, 0) + max(orgs - 1, 0))
    # A name that trails after the description more likely heads the next entry.
    trailing = tiers[-1].fields and tiers[-1] not in head and not tiers[-1].periods
    return score + _dating(tiers, head, studies=studies, one_role=roles <= 1) - 0.6 * bool(trailing)


def _by_geometry(tiers: list[Tier], resume: Resume) -> CutScore:
    """An entry opens after more space than is usual, in a row shaped like the section's first."""
    first = tiers[0]
    gaps = [tier.row[0].line.gap for tier in tiers]
    usual = min(median(gaps[1:] or [0]), min(gaps[1:3], default=0) + 2)
    spread = max(gaps[1:], default=0) - usual

    def score(index: int) -> float:
        tier, above = tiers[index], tiers[index - 1]
        line = tier.row[0].line
        spaced = 0.0
        if spread >= 2 and line.page == above.row[0].line.page:
            spaced = 1.2 if line.gap >= usual + 0.5 * min(spread, 8) else -1.2
        same_shape = len(tier.row) == len(first.row) and bool(tier.periods) == bool(first.periods)
        indented = line.indent > first.row[0].line.indent + 6 and not tier.periods
        return spaced + 0.5 * (not above.is_head) + 0.6 * same_shape - 0.4 * indented - 0.6

    return score


def _by_style(tiers: list[Tier], resume: Resume) -> CutScore:
    """An entry opens where the style of the section's first row comes back."""
    looks = [resume.look(Span(tier.row[0].span.start, tier.row[0].span.start + 1)) for tier in tiers]
    plain = looks[0] == resume.body_look

    def score(index: int) -> float:
        if looks[index] != looks[0]:
            return -1.5
        returns = 1.0 if looks[index - 1] != looks[0] else -0.3
        return returns - 0.6 * plain + 0.3 * _likeness(tiers[index], tiers[0])

    return score


def _likeness(tier: Tier, first: Tier) -> float:
    """From -1 to 1: whether two rows hold the same sort of thing."""
    if bool(tier.periods) != bool(first.periods) or bool(tier.fields) != bool(first.fields):
        return -1.0
    if not tier.fields:
        return 1.0
    ours, theirs = (t.fields[0].role - t.fields[0].org for t in (tier, first))
    return 0.4 if (ours == 0) != (theirs == 0) else 1.0 if ours * theirs >= 0 else -0.6


def _by_vocabulary(tiers: list[Tier], resume: Resume) -> CutScore:
    """An entry opens with the sort of words that the first did, as far above its date."""
    lead = next((n for n, tier in enumerate(tiers) if tier.periods), len(tiers))

    def score(index: int) -> float:
        in_step = index + lead < len(tiers) and bool(tiers[index + lead].periods)
        return (
            0.7 * _likeness(tiers[index], tiers[0])
            + 0.5 * in_step
            + 0.3 * (not tiers[index - 1].is_head)
            - 0.7
        )

    return score


def segment(resume: Resume, tiers: list[Tier], *, studies: bool) -> list[list[Tier]]:
    tiers = tiers[next((n for n, tier in enumerate(tiers) if tier.is_head), len(tiers)) :]
    if not tiers:
        return []
    signs = [by(tiers, resume) for by in (_by_geometry, _by_style, _by_vocabulary)]
    starts = [n for n, tier in enumerate(tiers) if tier.is_head]
    bonus = {n: sum(sign(n) for sign in signs) / 2 if n else 0.0 for n in starts}
    # For each place where a piece may end: the best total so far, and where that last piece starts.
    best = {0: (0.0, 0)}
    dates = {n: (tuple(_values(tiers[n])), tiers[n].has_range) for n in starts if tiers[n].periods}
    for count, end in enumerate([*starts[1:], len(tiers)], 1):
        leader = (-math.inf, 0)
        ranges: set[tuple[str, ...]] = set()
        further = 0
        for n in reversed(starts[max(count - _MOST_HEAD_LIKE, 0) : count]):
            if n in dates:
                values, is_range = dates[n]
                further = len(ranges) - (values in ranges) - (not is_range)
                if is_range:
                    ranges.add(values)
            # A piece that spans several periods can seldom win, and those are the slow ones to score.
            before = best[n][0] + bonus[n]
            if before + _MOST_PLAUSIBLE - _FURTHER_RANGE * max(further, 0) >= leader[0]:
                leader = max(leader, (before + _plausibility(tiers[n:end], studies), n))
        best[end] = leader
    pieces, end = [], len(tiers)
    while end:
        start = best[end][1]
        pieces.append(tiers[start:end])
        end = start
    return pieces[::-1]
