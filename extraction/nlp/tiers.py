"""Tells the rows that head an entry from those that describe it."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from extraction.dates import PRESENT, Date, Period
from extraction.document import Span
from extraction.nlp.clues import FAIR, STRONG, Phrase, apply_labels, label_keys
from extraction.nlp.forms import form_labels
from extraction.nlp.phrases import phrases_of
from extraction.nlp.prose import is_prose, word_count
from extraction.nlp.resume import Block, Look, Resume, Row
from extraction.vocabulary import is_term


@dataclass(eq=False)
class Tier:
    """A row, with what it could give to an entry's head. A row of description gives nothing."""

    row: Row
    phrases: list[Phrase]
    periods: list[Period]
    is_head: bool = True

    @cached_property
    def fields(self) -> list[Phrase]:
        return [phrase for phrase in self.phrases if phrase.could_be_a_field]

    @property
    def is_labelled(self) -> bool:
        return any(phrase.labelled for phrase in self.phrases)

    @property
    def has_range(self) -> bool:
        return any(period.last or period.open_ended for period in self.periods)


def _dates_the_entry(resume: Resume, block: Block, period: Period) -> bool:
    """Not a year within a name or a sentence: "Windows Server 2019 migration"."""
    if period.last or period.open_ended or period.is_end:
        return True
    before = resume.text[block.span.start : period.span.start]
    after = resume.text[period.span.end : block.span.end]
    runs_on = re.match(r"\s?[a-zа-я]", after) or re.search(r"\b[a-zа-я]{1,4}\s$", before)
    return not runs_on and not (re.search(r"\w\s$", before) and re.match(r"\s\w", after))


def _setting(block: Block) -> tuple[Look, int]:
    return block.look, round(block.line.indent / 5)


class _Section:
    def __init__(self, resume: Resume, rows: list[Row], studies: bool) -> None:
        self.resume, self.studies = resume, studies
        self.phrases = {block: phrases_of(resume, block, studies=studies) for row in rows for block in row}
        self.labels = form_labels(rows, label_keys(studies=studies))
        # Where a section opens with a bullet, bullets mark the entries themselves.
        self.bulleted = any(block.line.bullet for block in rows[0])
        self.margin = rows[0][0].line.indent
        self.has_deeper_bullets = any(
            b.line.bullet and b.line.indent > self.margin + 4 for b in self.phrases if not b.line.beside
        )
        settings = defaultdict(list)
        for block in self.phrases:
            if not block.line.bullet and not block.periods:
                settings[_setting(block)].append(
                    is_prose(block.text) or any(p.is_wordy for p in self.phrases[block])
                )
        heads = {_setting(block) for row in rows for block in row if row is rows[0] or self._is_dated(row)}
        self.description = {
            key for key, prose in settings.items() if sum(prose) >= max(1.5, len(prose) / 2)
        } - heads

    def _is_dated(self, row: Row) -> bool:
        return any(period.last for block in row for period in block.periods)

    def _known(self, block: Block) -> float:
        return max((p.role + p.org for p in self.phrases[block] if p.could_be_a_field), default=0)

    def _is_a_name(self, block: Block) -> bool:
        return self._known(block) >= FAIR and not any(
            word.islower() and len(word) > 4 for word in block.text.split()
        )

    def _is_head(self, block: Block, row: Row) -> bool:
        phrases = self.phrases[block]
        if block.periods and not phrases:
            return True
        label, colon, _ = block.text.partition(": ")
        if (
            colon
            and not block.line.bullet
            and is_term(label, "labels", *label_keys(studies=self.studies)[:2])
        ):
            return True  # even where a long label and the stop in "S.p.A." make it look like a sentence
        undated = " | ".join(phrase.text for phrase in phrases) if block.periods else block.text
        if is_prose(undated) or word_count(undated) > 24:
            opens_with_dates = bool(block.periods) and block.periods[0].span.start == block.span.start
            named = opens_with_dates or self._known(block) >= STRONG
            return self._is_dated([block]) and named and block.line.bullet <= self.bulleted
        if block.line.bullet:
            return self._is_bulleted_head(block, row)
        if block.text.endswith(":"):
            return bool(block.periods) or self._known(block) >= STRONG or (len(row) > 1 and block is row[0])
        return _setting(block) not in self.description or bool(block.periods) or self._is_a_name(block)

    def _is_bulleted_head(self, block: Block, row: Row) -> bool:
        """Icons before a date or a place, and the dots of a timeline, also read as bullets."""
        phrases = self.phrases[block]
        is_place = any(phrase.place for phrase in phrases) and all(p.place or p.aside for p in phrases)
        beside_date = any(other.periods and not self.phrases[other] for other in row)
        short = word_count(block.text) < 7
        if (
            is_place
            or block.look.bold > self.resume.body_look.bold
            or (beside_date and block is row[0] and short)
        ):
            return True
        if not self.bulleted:
            return False
        if self.studies:
            return self._known(block) >= FAIR
        return (
            bool(block.periods)
            or beside_date
            or (block.line.indent < self.margin + 4 and self.has_deeper_bullets)
        )

    def tier(self, row: Row) -> Tier:
        label = self.labels.get(row[0])
        heads = [block for block in (row[1:] if label else row) if self._is_head(block, row)]
        phrases = [phrase for block in heads for phrase in self.phrases[block]]
        periods = [p for block in heads for p in block.periods if _dates_the_entry(self.resume, block, p)]
        phrases = apply_labels(
            self.resume, phrases, None if label == "other" else label, studies=self.studies
        )
        return Tier(row, phrases, periods, bool(heads))


def _unpacked(resume: Resume, row: Row) -> list[Row]:
    """Early jobs are often run together: "Also: Cook, Elm (2021); Porter, Oak (2020)"."""
    block = row[0]
    label = re.match(r"[^:\d]{1,30}: ", block.text)
    pieces = resume.split(
        Span(block.span.start + (label.end() if label else 0), block.span.end), re.compile(";")
    )
    parts = [resume.part_of(block, piece) for piece in pieces]
    packed = (
        len(row) == 1 and len(parts) > 1 and all(part.periods and word_count(part.text) > 2 for part in parts)
    )
    return [[part] for part in parts] if packed and not any(is_prose(part.text) for part in parts) else [row]


def _join_stacked_dates(above: Tier, below: Tier, *, labelled: bool) -> None:
    """A narrow rail sets a period on two rows, with a dash, an "and" or nothing between them."""
    upper, lower = above.periods[-1], below.periods[0]
    text, line = above.row[0].text, below.row[0].line
    tight = line.gap < above.row[0].line.gap - 2 and line.gap < 5
    if not upper.last and not below.has_range and (upper.open_ended or tight or labelled):
        first, last = sorted(
            (upper.first, lower.first), key=lambda date: date.value
        )  # a timeline runs upwards
        above.periods[-1], below.periods = upper._replace(first=first, last=last, open_ended=False), []
    elif upper.last and (text.endswith(",") or is_term(text.split()[-1], "words", "and")):
        above.periods, below.periods = above.periods + below.periods, []


def _date_cell(section: _Section, tier: Tier) -> Block | None:
    """The row's first cell after any label, if it holds a date and nothing else."""
    cell = tier.row[tier.row[0] in section.labels]
    if is_term(cell.text, "dates", "present") and not tier.periods:
        tier.periods = [Period(cell.span, Date(cell.span, PRESENT))]
        tier.phrases = [phrase for phrase in tier.phrases if phrase.block is not cell]
        return cell
    alone = cell.periods and not any(phrase.could_be_a_field for phrase in section.phrases[cell])
    return cell if alone and tier.periods else None


def tiers_of(resume: Resume, rows: list[Row], *, studies: bool) -> list[Tier]:
    rows = [single for row in rows for single in _unpacked(resume, row)]
    section = _Section(resume, rows, studies)
    tiers = [section.tier(row) for row in rows]
    dated = {tier for tier in tiers if _date_cell(section, tier)}
    for above, tier in pairwise(tiers):
        if above in dated and tier in dated and above.periods:
            _join_stacked_dates(above, tier, labelled=tier.row[0] in section.labels)
        elif not (above.is_head or tier.periods) and _hangs_from(above.row[-1], tier.row[0], section.margin):
            tier.phrases, tier.is_head = [], False
    for tier in tiers:
        tier.periods = [period for period in tier.periods if period.first.value != PRESENT]
    return tiers


def _hangs_from(item: Block, block: Block, margin: float) -> bool:
    """The last words of a bullet, which the layout could not be sure had wrapped."""
    aligned = margin + 4 < block.line.indent and abs(block.line.indent - item.line.indent) < 1.5
    return item.line.bullet and aligned and block.look == item.look and block.line.gap < 4
