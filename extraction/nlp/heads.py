"""Which phrase of an entry's head is its role, and which its organisation.

Vocabulary judges each phrase by its own words. Geometry and style pool the evidence of all the
phrases that stand in the same place, or are set in the same type, throughout the section.
"""

from collections import defaultdict
from collections.abc import Hashable
from functools import cache, partial
from itertools import product, takewhile
from statistics import fmean
from typing import NamedTuple

from extraction.nlp.clues import STRONG, Phrase
from extraction.nlp.segments import head_of
from extraction.nlp.tiers import Tier

Pair = tuple[Phrase | None, Phrase | None]
_MOST_CANDIDATES = 8
_MOST_KIN = 60
_SOME_EVIDENCE = 0.3


class Head:
    def __init__(self, tiers: list[Tier]) -> None:
        self.tiers = tiers
        self.role: Phrase | None = None
        self.org: Phrase | None = None
        self.under_umbrella = False  # one of several roles that a dated employer's row covers
        self._top = head_of(tiers)
        self.row_of = {phrase: n for n, tier in enumerate(self._top) for phrase in tier.phrases}
        self.phrases = list(self.row_of)
        self.candidates = [phrase for phrase in self.phrases if phrase.could_be_a_field][:_MOST_CANDIDATES]
        self.date_row = next((n for n, tier in enumerate(tiers) if tier.periods), None)

    def kinships(self, phrase: Phrase) -> list[Hashable]:
        """Phrases that share a kinship play the same part in every entry."""
        row = self.row_of[phrase]
        place = self._top[row].phrases.index(phrase)
        return [
            ("from the date", row - (self.date_row or 0), place, phrase.look),
            ("from the top", row, len(self._top), place, phrase.look),
        ]

    def prior(self, phrase: Phrase, pair: Pair) -> float:
        """Fields come early, and open their cell."""
        row = self.row_of[phrase]
        below_date = max(row - self.date_row, 0) if self.date_row is not None else 0
        score = 0.9 - 0.1 * row - 0.02 * self.phrases.index(phrase) - 0.15 * below_date
        if earlier := [
            other for other in self.phrases if other.block is phrase.block and other.span < phrase.span
        ]:
            score -= 0.1 + 0.15 * sum(other not in pair and not other.place for other in earlier)
            score -= 0.7 * phrase.text[0].islower()
            # What follows an organisation and a comma is most often its town.
            after_comma = phrase.block.text.startswith(",", earlier[-1].span.end - phrase.block.span.start)
            score -= 0.25 * (after_comma and earlier[-1] is pair[1])
        # A badge such as "MSc" beside "MSc in Physics" is not the degree.
        score -= 0.5 * any(
            other.text.startswith(f"{phrase.text} ") and other.role for other in self.candidates
        )
        return score - 0.7 * (phrase.is_wordy and phrase.role + phrase.org < STRONG)


class _Means(NamedTuple):
    role: float
    org: float
    place: float


def _means(kin: list[Phrase]) -> _Means:
    return _Means(fmean(p.role for p in kin), fmean(p.org for p in kin), fmean(p.place for p in kin))


def _evidence(phrase: Phrase, kin: _Means) -> tuple[float, float]:
    """For being the role, and for being the organisation."""
    role = 0.5 * phrase.role + 0.7 * kin.role
    org = 0.5 * phrase.org + 0.7 * kin.org
    place = 0.5 * phrase.place + 0.7 * kin.place
    return role - 0.6 * org - place, org - 0.6 * role - place


def _best_pair(head: Head, evidence: dict[Phrase, tuple[float, float]], studies: bool) -> Pair:
    def worth(pair: Pair) -> tuple[float, bool]:
        total = sum(
            evidence[phrase][side] + head.prior(phrase, pair) for side, phrase in enumerate(pair) if phrase
        )
        # With no other evidence, titles come before employers, and schools before degrees.
        return round(total, 6), pair[studies] is min(filter(None, pair), key=lambda phrase: phrase.span)

    pairs = [(role, org) for role, org in product([None, *head.candidates], repeat=2) if role is not org]
    return max(pairs, key=worth, default=(None, None))


def assign(heads: list[Head], *, studies: bool) -> None:
    """Set each head's `role` and `org`."""
    kin: dict[Hashable, list[Phrase]] = defaultdict(list)
    for head in heads:
        for phrase in head.phrases:
            for kinship in head.kinships(phrase):
                kin[kinship].append(phrase)

    @cache
    def pooled(*kinships: Hashable) -> _Means:
        return _means([other for kinship in kinships for other in kin[kinship][:_MOST_KIN]])

    for head in heads:
        evidence = {p: _evidence(p, pooled(*head.kinships(p))) for p in head.candidates}
        head.role, head.org = pair = _best_pair(head, evidence, studies)
        chosen = {phrase: evidence[phrase][side] for side, phrase in enumerate(pair) if phrase}
        blind = all(score <= _SOME_EVIDENCE for score in chosen.values())
        if blind and head.date_row is None:
            head.role = head.org = None


def _years(head: Head) -> tuple[str, str] | None:
    period = head.tiers[head.date_row].periods[0] if head.date_row is not None else None
    return (period.first.value[:4], period.last.value[:4]) if period and period.last else None


def _covers(outer: Head, inner: Head) -> bool:
    ours, theirs = _years(outer), _years(inner)
    return bool(ours and theirs and ours[0] <= theirs[0] < ours[1] and theirs[1] <= ours[1])


def mark_umbrellas(heads: list[Head]) -> None:
    """An employer's row with no title, whose years cover the roles below it, is the employer of them all."""
    for index, head in enumerate(heads):
        if not head.candidates or any(phrase.role for phrase in head.candidates):
            continue
        for role in takewhile(partial(_covers, head), heads[index + 1 :]):
            if role.role and role.role.role and not (role.org and role.org.org):
                # What follows such a title is a division: "Vice President, North".
                role.org, role.under_umbrella = None, True
                head.role, head.org = None, max(head.candidates, key=lambda p: p.org)
