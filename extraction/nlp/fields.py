"""Which phrase of an entry's head is the title or degree, and which the employer or institution."""

import re
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import product
from statistics import fmean

from extraction.document import Span
from extraction.nlp.cues import Cue
from extraction.nlp.phrases import Phrase, could_be_a_field
from extraction.nlp.resume import Resume, has_cjk
from extraction.nlp.segments import Tier
from extraction.nlp.terms import Tag

_HEAD_ROWS = 5


@dataclass(eq=False)
class Head:
    """The top of one entry. `role` is its title or degree, `org` its employer or institution."""

    tiers: list[Tier]
    role: Phrase | None = None
    org: Phrase | None = None

    def __post_init__(self) -> None:
        end = next((n for n, tier in enumerate(self.tiers) if not tier.is_head), len(self.tiers))
        self.top = self.tiers[: min(end, _HEAD_ROWS)]
        self.phrases = [phrase for tier in self.top for phrase in tier.phrases]
        self.row_of = {phrase: n for n, tier in enumerate(self.top) for phrase in tier.phrases}
        self.dated = next((n for n, tier in enumerate(self.tiers) if tier.periods), None)

    def candidates(self) -> list[Phrase]:
        return [phrase for phrase in self.phrases if could_be_a_field(phrase)]

    def slot(self, phrase: Phrase) -> Hashable:
        """Counted from the date's row, which stays put when a role leaves its employer out."""
        row = self.row_of[phrase]
        return row - (self.dated or 0), self.top[row].phrases.index(phrase)


def _kin(head: Head, phrase: Phrase, cue: Cue) -> Hashable:
    """Phrases of the same kin play the same part in every entry, by this cue."""
    if cue is Cue.GEOMETRY:
        return head.slot(phrase)
    if cue is Cue.STYLE:
        return phrase.look, phrase.span.start == phrase.block.span.start and not phrase.block.line.beside
    return phrase


def assign(heads: list[Head], cue: Cue, *, studies: bool) -> None:
    kin: dict[Hashable, list[Phrase]] = defaultdict(list)
    for head in heads:
        for phrase in head.phrases:
            kin[_kin(head, phrase, cue)].append(phrase)

    def evidence(head: Head, phrase: Phrase) -> tuple[float, float]:
        group = kin[_kin(head, phrase, cue)]
        role, org, place = (
            0.5 * getattr(phrase, name) + 0.7 * fmean(getattr(other, name) for other in group)
            for name in ("role", "org", "place")
        )
        return role - 0.6 * org - place, org - 0.6 * role - place

    for head in heads:
        candidates = head.candidates()[:8]
        scores = {phrase: evidence(head, phrase) for phrase in candidates}
        pairs = [(r, b) for r, b in product([None, *candidates], repeat=2) if r is not b]
        if not pairs:
            continue

        def worth(
            pair: tuple[Phrase | None, Phrase | None],
            head: Head = head,
            scores: dict[Phrase, tuple[float, float]] = scores,
        ) -> float:
            role, org = pair
            total = sum(scores[p][side] + _prior(head, p, pair) for side, p in enumerate(pair) if p)
            # With no other evidence, titles come before employers, and schools before degrees.
            first = role if not studies else org
            return total + 0.01 * (
                first is not None and first is min(filter(None, pair), key=lambda p: p.span)
            )

        head.role, head.org = max(pairs, key=worth)
        known = any(max(scores[phrase]) > 0.3 for phrase in (head.role, head.org) if phrase)
        if not known and (cue is not Cue.GEOMETRY or head.dated is None):
            head.role = head.org = None


def _prior(head: Head, phrase: Phrase, pair: tuple[Phrase | None, Phrase | None]) -> float:
    """Fields open their cell and stand near the top. A lower-case tail is description."""
    row = head.row_of[phrase]
    earlier = [other for other in head.phrases if other.block is phrase.block and other.span < phrase.span]
    skipped = sum(other not in pair and not other.place for other in earlier)
    below_date = max(row - head.dated, 0) if head.dated is not None else 0
    words = phrase.text.split()
    wordy = (
        len(words) >= 4
        and sum(word.islower() for word in words) > 0.6 * len(words)
        and phrase.role + phrase.org < 2
    )
    return (
        0.9
        - 0.12 * row
        - 0.2 * bool(earlier)
        - 0.3 * skipped
        - 0.15 * below_date
        - 0.8 * wordy
        - 0.5 * (phrase.text[0].islower() and bool(earlier))
    )


def _following(resume: Resume, head: Head, phrase: Phrase, last: Phrase) -> tuple[Phrase, str] | None:
    """The unclaimed phrase right after `last`, in the field's style, and what separates the two."""
    index = head.phrases.index(last) + 1
    if index == len(head.phrases) or (after := head.phrases[index]) in (head.role, head.org) or after.aside:
        return None
    joint = resume.text[last.span.end : after.span.start]
    if re.search(r"\d", joint) or (after.look[:3] != phrase.look[:3] and "\n" not in joint):
        return None
    return after, joint


def role_span(resume: Resume, head: Head, *, studies: bool) -> Span | None:
    """A title runs on over "Director, Data Science", and a degree over its field of study."""
    if (role := head.role) is None:
        return None
    last = role
    while found := _following(resume, head, role, last):
        after, joint = found
        same_cell = after.block is role.block
        org_follows = head.org is not None and head.org.block is role.block and head.org.span > role.span
        mark = joint.strip()
        if studies:
            bare = last is role and resume.is_only(role.span, Tag.DEGREE) and len(role.text) < 25
            joins = (same_cell and mark not in ("|", "•")) or (
                bare and after.look.size == role.look.size and "\t" not in joint
            )
        else:
            joins = same_cell and mark in (",", "-", "–", "/", "・", "") and head.org is not None
            joins = joins and not (org_follows and mark == "")
        if not joins or after.place or after.org >= 1.3 or not could_be_a_field(after):
            break
        last = after
    first = role
    if studies and (index := head.phrases.index(role)):
        before = head.phrases[index - 1]
        mark = resume.text[before.span.end : role.span.start].strip()
        unclaimed = (
            before is not head.org and not before.place and before.org < 1.3 and could_be_a_field(before)
        )
        if (
            unclaimed
            and before.block is role.block
            and before.look[:3] == role.look[:3]
            and mark in (",", "・", "-", "", "/")
        ):
            first = before
    return _closed(resume, Span(first.span.start, last.span.end))


def org_span(resume: Resume, head: Head, *, studies: bool) -> Span | None:
    """A name runs on over "Acme, Inc.", and over its campus where the place is given again."""
    if (org := head.org) is None:
        return None
    first = last = org
    while (found := _following(resume, head, org, last)) and found[0].block is org.block:
        after, joint = found
        mark = joint.strip()
        placed_elsewhere = any(other.place >= 2 and other.block is not org.block for other in head.phrases)
        legal = resume.is_only(after.span, Tag.LEGAL_FORM)
        partners = mark == "," and not org.org and after.org >= 1.3 and not after.role
        campus = studies and mark in (",", "-", "–") and after.place >= 2 and placed_elsewhere and last is org
        prefixed = resume.is_only(last.span, Tag.LEGAL_FORM) or (
            has_cjk(org.text) and mark == "" and after.org >= 1.3
        )
        if not (legal or partners or campus or prefixed or (mark == "・" and not after.role and not studies)):
            break
        last = after
    if index := head.phrases.index(org):
        before = head.phrases[index - 1]
        mark = resume.text[before.span.end : org.span.start].strip()
        tail = resume.is_only(org.span, Tag.LEGAL_FORM) or (
            mark == "," and re.search(r" (?:&|and|und) ", org.text)
        )
        if tail and before.block is org.block and before is not head.role and not before.place:
            first = before
    return _closed(resume, Span(first.span.start, last.span.end))


def _closed(resume: Resume, span: Span) -> Span:
    text = resume.quote(span)
    if text.count("(") > text.count(")") and resume.text[span.end : span.end + 1] == ")":
        return Span(span.start, span.end + 1)
    return span
