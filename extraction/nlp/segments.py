"""Where one job or degree ends and the next begins.

Every way of cutting a section is scored, by how much each piece looks like one entry and by the
reading's own cue at each cut. The best total wins.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from extraction.dates import Period
from extraction.nlp.cues import Cue
from extraction.nlp.phrases import Phrase, apply_labels, could_be_a_field, phrases_of
from extraction.nlp.resume import Block, Resume, Row, is_prose, word_count

_LONGEST_ENTRY = 80  # rows


@dataclass(eq=False)
class Tier:
    """A row, with what it could give to an entry's head. A row of description gives nothing."""

    row: Row
    phrases: list[Phrase]
    periods: list[Period]
    is_head: bool

    @property
    def fields(self) -> list[Phrase]:
        return [phrase for phrase in self.phrases if could_be_a_field(phrase)]


def _is_head(resume: Resume, block: Block, phrases: list[Phrase], bulleted_heads: bool) -> bool:
    undated = " | ".join(phrase.text for phrase in phrases) if block.periods else block.text
    known = max((phrase.role + phrase.org for phrase in phrases if could_be_a_field(phrase)), default=0)
    if is_prose(undated) or word_count(undated) > 24:
        return bool(block.periods and known >= 2 and block.periods[0].last and not block.line.bullet)
    if block.periods and not phrases:
        return True
    if block.line.bullet:
        stands_out = block.look.bold and not resume.body_look.bold
        return stands_out or (bulleted_heads and known >= 1.5)
    return not block.text.endswith(":") or bool(block.periods) or known >= 2


def tiers_of(resume: Resume, rows: list[Row], *, studies: bool) -> list[Tier]:
    phrases = {block: phrases_of(resume, block, studies=studies) for row in rows for block in row}
    # Bullets mark the entries themselves where a section opens with one.
    bulleted_heads = rows[0][0].line.bullet and not (studies is False and not any(b.periods for b in phrases))
    tiers = []
    for row in rows:
        dated = any(block.periods and not phrases[block] for block in row)
        heads = [
            block
            for block in row
            if _is_head(
                resume, block, phrases[block], bulleted_heads and bool(block.periods or studies or dated)
            )
            or (
                block.line.bullet
                and (dated or block.line.beside)
                and word_count(block.text) < 7
                and (block is row[0] or any(p.place or p.aside for p in phrases[block]))
            )
            or (len(row) > 1 and block is row[0] and block.text.endswith(":"))
        ]
        found = apply_labels(
            resume, [phrase for block in heads for phrase in phrases[block]], studies=studies
        )
        periods = [
            period for block in heads for period in block.periods if _dates_the_entry(resume, block, period)
        ]
        tiers.append(Tier(row, found, periods, bool(heads)))
    return tiers


def _dates_the_entry(resume: Resume, block: Block, period: Period) -> bool:
    """Not a year within a name or a sentence: "Windows Server 2019 migration"."""
    if period.last or period.open_ended or period.is_end:
        return True
    before = resume.text[block.span.start : period.span.start]
    after = resume.text[period.span.end : block.span.end]
    runs_on = re.match(r"\s?[a-zа-я]", after) or re.search(r"\b[a-zа-я]+\s$", before)
    return not runs_on and not (re.search(r"\w\s$", before) and re.match(r"\s\w", after))


def _plausibility(tiers: list[Tier], studies: bool) -> float:
    head = tiers[: next((n for n, tier in enumerate(tiers) if not tier.is_head), len(tiers))]
    if not head:
        return -6.0
    dated = [tier for tier in tiers if tier.periods]
    ranges = sum(any(p.last or p.open_ended for p in tier.periods) for tier in dated)
    fields = [tier.fields for tier in head[:5]]
    roles = sum(any(phrase.role >= 1.3 for phrase in row) for row in fields)
    orgs = sum(any(phrase.org >= 1.3 for phrase in row) for row in fields)
    score = -2.6 + 1.3 * bool(roles) + 1.0 * bool(orgs) + 0.4 * min(sum(map(len, fields)), 2)
    if dated:
        score += (2.0 if ranges or studies else 1.2) if dated[0] in head[:5] else 0.5
        score -= 4 * max(ranges - 1, 0) + 1.5 * (len(dated) - max(ranges, 1))
    if not any(fields):
        score -= 3
    return score - (1.5 if studies else 0.4) * (max(roles - 1, 0) + max(orgs - 1, 0))


def _by_geometry(tiers: list[Tier], resume: Resume) -> Callable[[int], float]:
    gaps = [tier.row[0].line.gap for tier in tiers]
    usual, widest = min(median(gaps[1:] or [0]), min(gaps[1:3], default=0) + 2), max(gaps[1:], default=0)
    first = tiers[0]

    def cue(index: int) -> float:
        tier, line = tiers[index], tiers[index].row[0].line
        new_page = line.page != tiers[index - 1].row[0].line.page
        spaced = (
            0.0
            if new_page or widest < usual + 2
            else 1.2
            if gaps[index] >= usual + 0.5 * min(widest - usual, 8)
            else -1.2
        )
        same_shape = len(tier.row) == len(first.row) and bool(tier.periods) == bool(first.periods)
        indented = line.indent > first.row[0].line.indent + 6 and not tier.periods
        return spaced + 0.5 * (not tiers[index - 1].is_head) + 0.6 * same_shape - 0.4 * indented - 0.6

    return cue


def _by_style(tiers: list[Tier], resume: Resume) -> Callable[[int], float]:
    def looks(tier: Tier) -> tuple[object, ...]:
        return resume.look(tier.row[0].span._replace(end=tier.row[0].span.start + 1)), tier.row[0].text[
            :6
        ].isupper()

    lead = looks(tiers[0])
    distinct = any(looks(tier) != lead for tier in tiers)

    def cue(index: int) -> float:
        if not distinct:
            return _by_vocabulary(tiers, resume)(index)
        if looks(tiers[index])[0] != lead[0]:
            return -1.5
        return (
            0.2 * (looks(tiers[index]) == lead)
            + (0.8 if looks(tiers[index - 1])[0] != lead[0] else -0.5)
            - 0.6 * (lead[0] == resume.body_look)
            + 0.3 * _same_words(tiers[index], tiers[0])
        )

    return cue


def _same_words(tier: Tier, first: Tier) -> float:
    """From -1 to 1: whether two rows hold the same sort of thing."""

    def sort(tier: Tier) -> tuple[bool, int]:
        lead = next(iter(tier.fields), None)
        kind = 0 if lead is None else 1 if lead.role > lead.org else 2 if lead.org > lead.role else 3
        return bool(tier.periods), kind

    (dated, kind), (first_dated, first_kind) = sort(tier), sort(first)
    if dated != first_dated or (kind == 0) != (first_kind == 0):
        return -1.0
    return 1.0 if kind == first_kind else 0.4 if 3 in (kind, first_kind) else -0.6


def _by_vocabulary(tiers: list[Tier], resume: Resume) -> Callable[[int], float]:
    lead = next((n for n, tier in enumerate(tiers) if tier.periods), None)

    def cue(index: int) -> float:
        in_step = lead is not None and index + lead < len(tiers) and bool(tiers[index + lead].periods)
        return (
            0.7 * _same_words(tiers[index], tiers[0])
            + 0.5 * in_step
            + 0.3 * (not tiers[index - 1].is_head)
            - 0.7
        )

    return cue


_CUES = {Cue.GEOMETRY: _by_geometry, Cue.STYLE: _by_style, Cue.VOCABULARY: _by_vocabulary}


def segment(resume: Resume, tiers: list[Tier], cue: Cue, *, studies: bool) -> list[list[Tier]]:
    tiers = tiers[next((n for n, tier in enumerate(tiers) if tier.is_head), len(tiers)) :]
    if not tiers:
        return []
    at_cut = _CUES[cue](tiers, resume)
    starts = [n for n, tier in enumerate(tiers) if tier.is_head]
    bonus = {n: at_cut(n) if n else 0.0 for n in starts}
    best: dict[int, tuple[float, int]] = {0: (0.0, 0)}
    for position, end in enumerate([*starts[1:], len(tiers)], 1):
        near = [n for n in starts[:position] if end - n <= _LONGEST_ENTRY] or [starts[position - 1]]
        best[end] = max((best[n][0] + bonus[n] + _plausibility(tiers[n:end], studies), n) for n in near)
    pieces, end = [], len(tiers)
    while end:
        start = best[end][1]
        pieces.append(tiers[start:end])
        end = start
    return pieces[::-1]
