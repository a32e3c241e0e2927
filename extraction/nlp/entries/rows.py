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


def _setting(block: Block) -> tuple[Look, int]:
    return block.look, round(block.line.indent / 5)


def _has_range(row: Row) -> bool:
    return any(period.last for block in row for period in block.periods)


class _Heads:
    """Which phrases of a section could stand in the head of an entry."""

    def __init__(self, resume: Resume, rows: list[Row], *, studies: bool) -> None:
        self.resume, self.studies = resume, studies
        # Where a section opens with a bullet, bullets mark the entries themselves.
        self.bulleted = any(block.line.bullet for block in rows[0])
        self.phrases = {block: self._phrases(block) for row in rows for block in row}
        self.labels = form_labels(rows, label_keys(studies=studies))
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

    def _is_bulleted_head(self, block: Block, above: EntryRow | None) -> bool:
        """Icons before a date or a place, and the dots of a timeline, also read as bullets."""
        phrases = self.phrases[block]
        named = self._is_known(block) and not any(phrase.is_wordy for phrase in phrases)
        reasons = (
            all(phrase.place or phrase.aside for phrase in phrases),
            block.look.bold > self.resume.body_look.bold,
            named and above and above.has_range and not above.fields and len(phrases) > 1,
            named and _has_range([block]),
            self.bulleted and (self._is_known(block) if self.studies else block.periods),
        )
        return any(reasons)

    def _opening(self, block: Block) -> list[Phrase]:
        """The fields that a paragraph of description opens with: "Waiter, Elm Hotel: served meals"."""
        phrases = list(takewhile(lambda p: not (p.is_wordy or is_prose(p.text)), self.phrases[block]))
        if not phrases or block.line.bullet > self.bulleted:
            return []
        named = phrases[0].is_known and phrases[0].text.split()[-1][0].isupper()
        in_a_sentence = self.resume.text.startswith(",", phrases[-1].span.end)
        return phrases if _has_range([block]) or (named and not in_a_sentence) else []

    def _head_of(self, block: Block, above: EntryRow | None) -> list[Phrase] | None:
        """None for a block of description."""
        phrases = self.phrases[block]
        labelled = is_term(block.text.partition(": ")[0], "labels", *label_keys(studies=self.studies))
        if labelled or (block.periods and not phrases):
            return phrases
        if is_prose(" | ".join(p.text for p in phrases) if block.periods or self.studies else block.text):
            return self._opening(block) or None
        if block.line.bullet:
            return phrases if self._is_bulleted_head(block, above) else None
        is_a_name = self._is_known(block) and not any(w.islower() and len(w) > 4 for w in block.text.split())
        is_description = _setting(block) in self.description or block.text.endswith(":")
        return phrases if block.periods or is_a_name or not is_description else None

    def read(self, row: Row, above: EntryRow | None) -> EntryRow:
        label = self.labels.get(row[0])
        cells = row[1:] if label else row
        heads = {block: found for block in cells if (found := self._head_of(block, above)) is not None}
        phrases = [phrase for found in heads.values() for phrase in found]
        periods = [period for block in heads for period in block.periods]
        if is_term(cells[0].text, "dates", "present") and not periods:
            periods = [Period(cells[0].span, Date(cells[0].span, PRESENT))]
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
    """A narrow rail sets a period on two rows, and so does a form with a "From" and a "To"."""
    upper, lower = above.periods[-1], below.periods[0]
    alone = not any(phrase.block.periods for row in (above, below) for phrase in row.fields)
    joined = lower.first.value == PRESENT or (alone and (upper.open_ended or labelled))
    if joined and not upper.last and not below.has_range:
        first, last = sorted((upper.first, lower.first), key=lambda date: date.value)
        above.periods[-1], below.periods = upper._replace(first=first, last=last, open_ended=False), []


def entry_rows(resume: Resume, rows: list[Row], *, studies: bool) -> list[EntryRow]:
    rows = [single for row in rows for single in _unpacked(resume, row)]
    heads = _Heads(resume, rows, studies=studies)
    read: list[EntryRow] = []
    for row in rows:
        read.append(heads.read(row, read[-1] if read else None))
    for above, below in pairwise(read):
        if above.periods and below.periods:
            _join_stacked_dates(above, below, labelled=below.cells[0] in heads.labels)
    for entry_row in read:
        entry_row.periods = [period for period in entry_row.periods if period.first.value != PRESENT]
    return read
