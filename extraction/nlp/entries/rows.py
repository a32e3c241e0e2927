"""Tells the rows that head an entry from those that describe it."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

from extraction.dates import PRESENT, Date, Period
from extraction.document import Span
from extraction.nlp.entries.clues import Clue, Phrase
from extraction.nlp.entries.labels import OTHER, apply_labels, form_labels, label_keys
from extraction.nlp.entries.phrases import phrases_of
from extraction.nlp.prose import is_prose, word_count
from extraction.nlp.resume import Block, Look, Resume, Row
from extraction.vocabulary import is_term

_INDENT = 4  # points that make a line stand further in than another


@dataclass(eq=False)
class EntryRow:
    """A row, with what it could give to an entry's head. A row of description gives nothing."""

    cells: Row
    phrases: list[Phrase]
    periods: list[Period]
    is_head: bool

    @cached_property
    def fields(self) -> list[Phrase]:
        return [phrase for phrase in self.phrases if phrase.could_be_a_field]

    @cached_property
    def has_role(self) -> bool:
        return any(phrase.role >= Clue.KNOWN for phrase in self.fields)

    @cached_property
    def has_org(self) -> bool:
        return any(phrase.org >= Clue.KNOWN for phrase in self.fields)

    @cached_property
    def is_labelled(self) -> bool:
        return any(phrase.labelled for phrase in self.phrases)

    @property
    def has_range(self) -> bool:
        return any(period.last or period.open_ended for period in self.periods)


def _dates_the_entry(resume: Resume, block: Block, period: Period, *, studies: bool) -> bool:
    """Not a year within a name or a sentence: "Windows Server 2019 migration"."""
    if period.last or period.open_ended or period.is_end:
        return True
    before = resume.text[block.span.start : period.span.start]
    after = resume.text[period.span.end : block.span.end]
    runs_on = re.match(r"\s?[a-zа-я]", after) or re.search(r"\b[a-zа-я]{1,4}\s$", before)
    inside = re.search(r"\w\s$", before) and re.match(r"\s\w", after) and period.first.value.isdigit()
    return studies or not (runs_on or inside)


def _setting(block: Block) -> tuple[Look, int]:
    return block.look, round(block.line.indent / 5)


def _has_range(row: Row) -> bool:
    return any(period.last for block in row for period in block.periods)


class _Heads:
    """Which phrases of a section could stand in the head of an entry."""

    def __init__(self, resume: Resume, rows: list[Row], *, studies: bool) -> None:
        self.resume, self.studies = resume, studies
        # Where a section opens with a bullet, or with dates above one, bullets mark the entries themselves.
        self.bulleted = any(block.line.bullet for block in rows[0])
        self.margin = rows[0][0].line.indent
        self.phrases = {block: self._phrases(block) for row in rows for block in row}
        self.labels = form_labels(rows, label_keys(studies=studies))
        self.has_deeper_bullets = any(
            r[0].line.bullet and r[0].line.indent > self.margin + _INDENT for r in rows
        )
        settings = defaultdict(list)
        for block, phrases in self.phrases.items():
            if not block.line.bullet and not block.periods:
                settings[_setting(block)].append(is_prose(block.text) or any(p.is_wordy for p in phrases))
        heads = {_setting(block) for row in rows for block in row if row is rows[0] or _has_range(row)}
        self.description = {
            key for key, prose in settings.items() if sum(prose) >= max(2, len(prose) / 2)
        } - heads

    def _phrases(self, block: Block) -> list[Phrase]:
        # Most of a resume is bullets of plain description, and cutting them up would take most of the time.
        if block.line.bullet and not block.periods and not self.bulleted and is_prose(block.text):
            return []
        return phrases_of(self.resume, block, studies=self.studies)

    def _is_known(self, block: Block) -> bool:
        return any(phrase.is_known and phrase.could_be_a_field for phrase in self.phrases[block])

    def _is_bulleted_head(self, block: Block, row: Row, above: EntryRow | None) -> bool:
        """Icons before a date or a place, and the dots of a timeline, also read as bullets."""
        phrases = self.phrases[block]
        beside_date = any(other.periods and not self.phrases[other] for other in row)
        under_date = above is not None and above.has_range and not above.fields
        at_margin = block.line.indent < self.margin + _INDENT and self.has_deeper_bullets
        named = self._is_known(block) and not any(phrase.is_wordy for phrase in phrases)
        reasons = (
            all(phrase.place or phrase.aside for phrase in phrases),
            block.look.bold > self.resume.body_look.bold,
            beside_date and block is row[0] and word_count(block.text) < 7,
            named and (_has_range(row) or (under_date and len(phrases) > 1)),
            self.bulleted
            and (self._is_known(block) if self.studies else block.periods or beside_date or at_margin),
        )
        return any(reasons)

    def _opening(self, block: Block) -> list[Phrase]:
        """The fields that a paragraph of description opens with: "Waiter, Elm Hotel: served meals and…"."""
        phrases = list(takewhile(lambda p: not (p.is_wordy or is_prose(p.text)), self.phrases[block]))
        if block.line.bullet > self.bulleted:
            return []
        if block.periods and (block.periods[0].span.start == block.span.start or _has_range([block])):
            return self.phrases[block] if self._is_known(block) or _has_range([block]) else []
        return (
            phrases
            if phrases
            and phrases[0].is_known
            and phrases[0].text[0].isupper()
            and phrases[0].text.split()[-1][0].isupper()
            and not self.resume.text.startswith(",", phrases[-1].span.end)
            else []
        )

    def _head_of(self, block: Block, row: Row, above: EntryRow | None) -> list[Phrase] | None:
        """None for a block of description."""
        phrases = self.phrases[block]
        label, colon, _ = block.text.partition(": ")
        if (block.periods and not phrases) or (
            colon and is_term(label, "labels", *label_keys(studies=self.studies))
        ):
            return phrases
        undated = (
            " | ".join(phrase.text for phrase in phrases) if block.periods or self.studies else block.text
        )
        if is_prose(undated) or word_count(undated) > 24:
            return self._opening(block) or None
        if block.line.bullet:
            is_head = self._is_bulleted_head(block, row, above)
        elif block.text.endswith(":"):
            is_head = bool(block.periods) or self._is_known(block) or (len(row) > 1 and block is row[0])
        else:
            is_a_name = self._is_known(block) and not any(
                w.islower() and len(w) > 4 for w in block.text.split()
            )
            is_head = _setting(block) not in self.description or bool(block.periods) or is_a_name
        return phrases if is_head else None

    def read(self, row: Row, above: EntryRow | None) -> EntryRow:
        label = self.labels.get(row[0])
        heads = {b: p for b in row[bool(label) :] if (p := self._head_of(b, row, above)) is not None}
        phrases = [phrase for found in heads.values() for phrase in found]
        periods = [
            p for b in heads for p in b.periods if _dates_the_entry(self.resume, b, p, studies=self.studies)
        ]
        cell = row[bool(label)]
        if is_term(cell.text, "dates", "present") and not periods:
            periods = [Period(cell.span, Date(cell.span, PRESENT))]
        phrases = apply_labels(self.resume, phrases, None if label == OTHER else label, studies=self.studies)
        return EntryRow(row, phrases, periods, bool(heads))


def _unpacked(resume: Resume, row: Row) -> list[Row]:
    """Early jobs are often run together: "Also: Cook, Elm (2021); Porter, Oak (2020)"."""
    block = row[0]
    if len(row) > 1 or len(block.periods) < 2:
        return [row]
    label = re.match(r"[^:\d]{1,30}: ", block.text)
    listed = Span(block.span.start + (label.end() if label else 0), block.span.end)
    parts = [resume.part_of(block, piece) for piece in resume.split(listed, re.compile(";"))]
    packed = all(part.periods and word_count(part.text) > 2 and not is_prose(part.text) for part in parts)
    return [[part] for part in parts] if packed and len(parts) > 1 else [row]


def _join_stacked_dates(above: EntryRow, below: EntryRow, *, labelled: bool) -> None:
    """A narrow rail sets a period on two rows, with a dash, an "and" or nothing between them."""
    upper, lower = above.periods[-1], below.periods[0]
    if any(phrase.block is below.cells[labelled] for phrase in below.fields):
        return
    alone = not any(phrase.block is above.cells[labelled and len(above.cells) > 1] for phrase in above.fields)
    tight = below.cells[0].line.gap < min(above.cells[0].line.gap - 2, 5)
    joined = lower.first.value == PRESENT or (alone and (upper.open_ended or tight or labelled))
    if joined and not upper.last and not below.has_range:
        first, last = sorted(
            (upper.first, lower.first), key=lambda date: date.value
        )  # a timeline runs upwards
        above.periods[-1], below.periods = upper._replace(first=first, last=last, open_ended=False), []
    elif (
        alone and upper.last and re.search(r"(?:,|[^\W\d]{1,3})$", above.cells[0].text) and _ends_open(above)
    ):
        above.periods, below.periods = above.periods + below.periods, []


def _ends_open(row: EntryRow) -> bool:
    text = row.cells[0].text
    return text.endswith(",") or is_term(text.split()[-1], "words", "and")


def _hangs_from(item: Block, block: Block, margin: float) -> bool:
    """The last words of a bullet, which the layout could not be sure had wrapped."""
    aligned = margin + _INDENT < block.line.indent and abs(block.line.indent - item.line.indent) < 2
    return item.line.bullet and aligned and block.look == item.look and block.line.gap < 4


def entry_rows(resume: Resume, rows: list[Row], *, studies: bool) -> list[EntryRow]:
    rows = [single for row in rows for single in _unpacked(resume, row)]
    heads = _Heads(resume, rows, studies=studies)
    read: list[EntryRow] = []
    for row in rows:
        read.append(heads.read(row, read[-1] if read else None))
    for above, below in pairwise(read):
        if above.periods and below.periods:
            _join_stacked_dates(above, below, labelled=below.cells[0] in heads.labels)
        elif not (above.is_head or below.periods) and _hangs_from(
            above.cells[-1], below.cells[0], heads.margin
        ):
            below.phrases, below.is_head = [], False
    for entry_row in read:
        entry_row.periods = [period for period in entry_row.periods if period.first.value != PRESENT]
    return read
