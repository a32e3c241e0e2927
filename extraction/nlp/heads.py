"""Which phrase of an entry's head is its role, and which its organisation.

Vocabulary judges each phrase by its own words. Geometry and style pool the evidence of all the
phrases that stand in the same place, or are set in the same type, throughout the section.
"""

from collections import defaultdict
from collections.abc import Hashable
from itertools import product
from statistics import fmean

from extraction.nlp.clues import STRONG, Phrase
from extraction.nlp.cues import Cue
from extraction.nlp.segments import head_of
from extraction.nlp.tiers import Tier

Pair = tuple[Phrase | None, Phrase | None]
_MOST_CANDIDATES = 8
_SOME_EVIDENCE = 0.3


class Head:
    def __init__(self, tiers: list[Tier]) -> None:
        self.tiers = tiers
        self.role: Phrase | None = None
        self.org: Phrase | None = None
        self._top = head_of(tiers)
        self.row_of = {phrase: n for n, tier in enumerate(self._top) for phrase in tier.phrases}
        self.phrases = list(self.row_of)
        self.candidates = [phrase for phrase in self.phrases if phrase.could_be_a_field][:_MOST_CANDIDATES]
        self.date_row = next((n for n, tier in enumerate(tiers) if tier.periods), None)

    def kin(self, phrase: Phrase, cue: Cue) -> Hashable:
        """Phrases of one kin play the same part in every entry, if the cue is right."""
        if cue is Cue.GEOMETRY:
            # Counted from the date's row, which stays put when a role leaves its employer out.
            row = self.row_of[phrase]
            return row - (self.date_row or 0), self._top[row].phrases.index(phrase)
        if cue is Cue.STYLE:
            return phrase.look, phrase.span.start == phrase.block.span.start and not phrase.block.line.beside
        return phrase

    def prior(self, phrase: Phrase, pair: Pair) -> float:
        """Fields open their cell and stand near the top."""
        row = self.row_of[phrase]
        earlier = [
            other for other in self.phrases if other.block is phrase.block and other.span < phrase.span
        ]
        skipped = sum(other not in pair and not other.place for other in earlier)
        below_date = max(row - self.date_row, 0) if self.date_row is not None else 0
        descriptive = (phrase.is_wordy and phrase.role + phrase.org < STRONG) or (
            earlier and phrase.text[0].islower()
        )
        # "Acme, Leeds | Porter": the stronger mark divides the fields, and the comma a field from its town.
        after_comma = earlier and phrase.block.text[earlier[-1].span.end - phrase.block.span.start] == ","
        return (
            0.9
            - 0.12 * row
            - 0.1 * bool(earlier)
            - 0.35 * bool(after_comma)
            - 0.15 * skipped
            - 0.15 * below_date
            - 0.7 * bool(descriptive)
        )


def _evidence(phrase: Phrase, kin: list[Phrase]) -> tuple[float, float]:
    """For being the role, and for being the organisation."""
    role = 0.5 * phrase.role + 0.7 * fmean(other.role for other in kin)
    org = 0.5 * phrase.org + 0.7 * fmean(other.org for other in kin)
    place = 0.5 * phrase.place + 0.7 * fmean(other.place for other in kin)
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


def assign(heads: list[Head], cue: Cue, *, studies: bool) -> None:
    """Set each head's `role` and `org`."""
    kin: dict[Hashable, list[Phrase]] = defaultdict(list)
    for head in heads:
        for phrase in head.phrases:
            kin[head.kin(phrase, cue)].append(phrase)
    for head in heads:
        evidence = {phrase: _evidence(phrase, kin[head.kin(phrase, cue)]) for phrase in head.candidates}
        pair = _best_pair(head, evidence, studies)
        known = any(max(evidence[phrase]) > _SOME_EVIDENCE for phrase in pair if phrase)
        # With no known word, position alone is left, and that is one reading's guess.
        if known or (cue is Cue.GEOMETRY and head.date_row is not None):
            head.role, head.org = pair
