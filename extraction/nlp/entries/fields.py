"""Which phrase of an entry's head is its role, and which its organisation.

A phrase is judged by its own words, by its position, and by the words of its peers: the phrases
that have the same position and style in the section's other entries.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable
from functools import partial
from itertools import pairwise, product, takewhile

from extraction.nlp.entries.boundaries import head_of
from extraction.nlp.entries.clues import Clue, Phrase
from extraction.nlp.entries.rows import EntryRow

_MOST_CANDIDATES = 8
_ROLE, _ORG, _PLACE = "role", "org", "place"


class Head:
    def __init__(self, rows: list[EntryRow]) -> None:
        self.rows = rows
        self.role: Phrase | None = None
        self.org: Phrase | None = None
        self.shares_org = False  # one of several roles under one employer's row
        self.top = head_of(rows)
        self.row_of = {phrase: n for n, row in enumerate(self.top) for phrase in row.phrases}
        self.phrases = list(self.row_of)
        self.candidates = [phrase for phrase in self.phrases if phrase.could_be_a_field][:_MOST_CANDIDATES]
        self.date_row = next((n for n, row in enumerate(rows) if row.periods), None)

    def position(self, phrase: Phrase) -> Hashable:
        """Counted from the date's row, which stays put when a role leaves its employer out."""
        row = self.row_of[phrase]
        return row - (self.date_row or 0), self.top[row].phrases.index(phrase), phrase.look

    def doubts(self, phrase: Phrase, role: Phrase | None, org: Phrase | None) -> int:
        """Fields come early, open their cell, and are written as names."""
        row = self.row_of[phrase]
        earlier = [
            other for other in self.phrases if other.block is phrase.block and other.span < phrase.span
        ]
        reasons = (
            row > 1,
            any(other not in (role, org) and not other.place for other in earlier),
            not phrase.is_known
            and any(o not in (role, org) for o in self.candidates if o.span < phrase.span),
            org in earlier and not phrase.role,  # what follows an organisation is most often its town
            earlier and phrase.text[0].islower(),
            phrase.is_wordy and not phrase.is_known,
        )
        return sum(map(bool, reasons))


def _part_of(phrase: Phrase) -> str | None:
    if phrase.place >= Clue.KNOWN:
        return _PLACE
    return _ROLE if phrase.role > phrase.org else _ORG if phrase.org > phrase.role else None


def _evidence(phrase: Phrase, part: str, peers: Counter[str | None]) -> int:
    lean = phrase.role - phrase.org if part == _ROLE else phrase.org - phrase.role
    parts = peers - Counter([_part_of(phrase)])
    usual = max(filter(None, parts), key=parts.__getitem__, default=None)
    by_peers = 0 if usual is None else 1 if usual == part else -1
    return 2 + lean + by_peers - phrase.place + 2 * (phrase.labelled and lean > 0)


def _choose(head: Head, peers: dict[Hashable, Counter[str | None]], *, studies: bool) -> None:
    evidence = {
        (phrase, part): _evidence(phrase, part, peers[head.position(phrase)])
        for phrase, part in product(head.candidates, (_ROLE, _ORG))
    }

    def merit(pair: tuple[Phrase | None, Phrase | None]) -> tuple[int, int, int, bool]:
        chosen = [(phrase, part) for phrase, part in zip(pair, (_ROLE, _ORG), strict=True) if phrase]
        count = sum(evidence[phrase, part] - head.doubts(phrase, *pair) for phrase, part in chosen)
        starts = [phrase.span.start for phrase, _ in chosen]
        # With nothing else to go by, titles come before employers, and schools before degrees.
        in_usual_order = (chosen[0][1] == _ROLE and starts == sorted(starts)) != studies
        return count, len(chosen), -sum(starts), in_usual_order

    pairs = [(role, org) for role, org in product([None, *head.candidates], repeat=2) if role is not org]
    role, org = max(pairs, key=merit, default=(None, None))
    plausible = any(
        p and (p.role or p.org or evidence[p, part] > 2) for p, part in ((role, _ROLE), (org, _ORG))
    )
    if plausible or head.date_row is not None:
        head.role, head.org = role, org


def choose_fields(heads: list[Head], *, studies: bool) -> None:
    """Set each head's `role` and `org`."""
    peers: dict[Hashable, Counter[str | None]] = defaultdict(Counter)
    for head in heads:
        for phrase in head.phrases:
            peers[head.position(phrase)][_part_of(phrase)] += 1
    for head in heads:
        _choose(head, peers, studies=studies)
    if not studies:
        _mark_roles_within_years(heads)
    _mark_roles_set_alike(heads)


def _years(head: Head) -> tuple[str, str] | None:
    period = head.rows[head.date_row].periods[0] if head.date_row is not None else None
    return (period.first.value[:4], period.last.value[:4]) if period and period.last else None


def _covers(outer: Head, inner: Head) -> bool:
    ours, theirs = _years(outer), _years(inner)
    return bool(ours and theirs and ours[0] <= theirs[0] < ours[1] and theirs[1] <= ours[1])


def _mark_roles_within_years(heads: list[Head]) -> None:
    """An employer's row with no title, whose years cover the roles below it, is the employer of them all."""
    for index, head in enumerate(heads):
        if not head.candidates or any(phrase.role for phrase in head.candidates):
            continue
        for below in takewhile(partial(_covers, head), heads[index + 1 :]):
            if below.role and below.role.role and not (below.org and below.org.org == Clue.CERTAIN):
                below.org, below.shares_org = None, True
                head.role, head.org = None, max(head.candidates, key=lambda phrase: phrase.org)


def _mark_roles_set_alike(heads: list[Head]) -> None:
    """Under an employer on a row of its own, a head that is only the role's row is another role there.

    What follows such a title is a division: "Vice President, North".
    """
    for above, head in pairwise(heads):
        if not (above.role and head.role and head.role.role and head.role.look == above.role.look):
            continue
        on_own_row = above.org and above.row_of[above.org] < above.row_of[above.role]
        set_apart = above.shares_org or (on_own_row and above.org and above.org.look != above.role.look)
        org, role = head.org, head.role
        beside = org and org.block is role.block and org.look == role.look and org.span > role.span
        if set_apart and beside and org and org.org < Clue.CERTAIN:
            head.org, head.shares_org = None, True
