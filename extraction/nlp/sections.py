"""Headings, and the sections that they open."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from statistics import median

from extraction.claims import Topic
from extraction.document import Span
from extraction.headings import hinted_topics, named_topics
from extraction.nlp.cues import Cue
from extraction.nlp.resume import Block, Resume, Row, is_prose, word_count, words_pattern
from extraction.nlp.terms import Tag
from extraction.vocabulary import squeeze

_MAIN = {Topic.JOBS, Topic.EDUCATION, Topic.SKILLS}
# Inside these, "Achievements" or "Technologies" is a caption of one entry and opens no section.
_WITH_ENTRIES = {Topic.JOBS, Topic.EDUCATION, Topic.PROJECTS, Topic.VOLUNTEERING}
_LISTS = {Topic.SKILLS, Topic.LANGUAGES, Topic.CERTIFICATIONS, Topic.AWARDS, Topic.OTHER, Topic.REFERENCES}
_ALL_CUES = frozenset(Cue)
Signature = tuple[float, bool, bool, str, bool]


@dataclass
class Chapter:
    """A section's rows. `cues` are those that show its heading to be one."""

    topics: tuple[Topic, ...]
    cues: frozenset[Cue] = _ALL_CUES
    rows: list[Row] = field(default_factory=list)
    heading: Block | None = None

    @property
    def topic(self) -> Topic:
        return self.topics[0]


def _signature(block: Block) -> Signature:
    look = block.look
    bracketed = block.text[0] in "【■◆●"
    return round(look.size), look.bold, look.italic, look.color, block.text.isupper() or bracketed


def _is_short(block: Block) -> bool:
    return word_count(block.text) <= 7 and not block.periods and not block.text[0].islower()


class _Headings:
    """Learns what this resume's headings look like from those whose words give them away."""

    def __init__(self, resume: Resume) -> None:
        self.resume = resume
        body = resume.body_look
        self.plain: Signature = round(body.size), body.bold, body.italic, body.color, False
        self.usual_gap = median([row[0].line.gap for row in resume.rows] or [0])
        short = [row[0] for row in resume.rows if _is_short(row[0])]
        named: dict[Signature, list[Block]] = defaultdict(list)
        for block in short:
            if named_topics(block.text):
                named[_signature(block)].append(block)
        self.styles = self._heading_styles(named)
        self.ruled = {style: all(block.line.ruled for block in named[style]) for style in self.styles}
        self.gaps = {s: min((b.line.gap for b in named[s] if b.line.gap), default=0.0) for s in self.styles}
        # A style that job titles share cannot vouch for a heading whose words are unknown.
        uses = Counter(
            _signature(block) for block in short if block.line.ruled or not self.ruled.get(_signature(block))
        )
        self.exclusive = {s for s in self.styles if s != self.plain and len(named[s]) >= 0.45 * uses[s]}

    def _heading_styles(self, named: dict[Signature, list[Block]]) -> set[Signature]:
        def topics(style: Signature) -> set[Topic]:
            return {named_topics(block.text)[0] for block in named[style]}

        def weight(style: Signature) -> tuple[float, ...]:
            return (
                len(topics(style) & {Topic.JOBS, Topic.EDUCATION}) + len(topics(style)) / 2,
                style[0],
                style[1],
            )

        by_column: dict[int, set[Signature]] = defaultdict(set)
        for style, blocks in named.items():
            for block in blocks:
                by_column[block.line.column].add(style)
        chosen = {max(styles, key=weight) for styles in by_column.values()}
        return {s for s in chosen if s != self.plain or len(chosen) == 1 or len(topics(s)) > 2}

    def _in_heading_style(self, block: Block) -> bool:
        size, bold, italic, color, capitals = _signature(block)
        # Scripts without capitals, and OCR's estimates of size, make an exact match too strict.
        return any(
            abs(size - s[0]) <= (s[0] > self.plain[0] + 1)
            and (bold, italic, color) == s[1:4]
            and capitals >= s[4]
            for s in self.styles
        ) or all(size > s[0] for s in self.styles)

    def _unknown_but_styled(self, row: Row) -> bool:
        block, style = row[0], _signature(row[0])
        if style not in self.exclusive or (self.ruled[style] and not block.line.ruled):
            return False
        if 0 < block.line.gap < 0.6 * self.gaps[style] or (
            len(row) > 1 and style[0] <= self.plain[0] and not style[4]
        ):
            return False
        tags = Tag.TITLE, Tag.LEGAL_FORM, Tag.SCHOOL, Tag.DEGREE, Tag.SKILL, Tag.LANGUAGE
        return bool(hinted_topics(block.text)) or not (
            self.resume.terms(block.span, *tags) or re.search(r"[\d@]", block.text)
        )

    def _hinted_and_set_apart(self, row: Row, current: Topic) -> bool:
        block = row[0]
        if (
            len(row) > 1
            or block.line.bullet
            or word_count(block.text) > 4
            or not self._in_heading_style(block)
        ):
            return False
        if self.resume.terms(
            block.span, Tag.TITLE, Tag.LEGAL_FORM, Tag.ORGANISATION, Tag.SCHOOL, Tag.DEGREE, Tag.SKILL
        ):
            return False
        apart = block.line.ruled or block.line.gap > self.usual_gap + 3
        return apart and hinted_topics(block.text)[:1] not in ((), (current,)) and not is_prose(block.text)

    def topics(self, row: Row, current: Topic) -> tuple[Topic, ...] | None:
        """The topics of the section that a row opens, () if its words do not say, None if it opens none."""
        block = row[0]
        if not _is_short(block):
            return None
        if named := named_topics(block.text):
            return named if self._opens(row, named[0], current) else None
        if self._unknown_but_styled(row) or self._hinted_and_set_apart(row, current):
            return hinted_topics(block.text)
        return None

    def _opens(self, row: Row, topic: Topic, current: Topic) -> bool:
        block, style = row[0], _signature(row[0])
        if self._in_heading_style(block) and style != self.plain:
            caption = block.text.endswith(":") and style not in self.exclusive and topic not in _MAIN
            return not (caption and current in _WITH_ENTRIES)
        if block.line.bullet or re.fullmatch(
            words_pattern("labels", "title", "employer", "degree", "institution") + ":?", block.text, re.I
        ):
            return False
        unstyled = self.plain in self.styles or not self.styles
        if current in _WITH_ENTRIES:
            alone = len(row) == 1 and not block.text.endswith(":")
            return (
                (topic in (Topic.JOBS, Topic.EDUCATION) and (alone or unstyled))
                or (unstyled and (alone or block.line.gap > self.usual_gap + 3))
                or (topic is Topic.LANGUAGES and alone)
            )
        if current is Topic.SKILLS and not unstyled:
            # The rest are skills in their own right: "Leadership", "Training", "Social media".
            return topic in (Topic.LANGUAGES, Topic.CERTIFICATIONS, Topic.OTHER) and style != self.plain
        return len(row) == 1 or topic in _LISTS or unstyled

    def cues(self, row: Row) -> frozenset[Cue]:
        block = row[0]
        shown = {
            Cue.VOCABULARY: True,  # by its words, or by those of the text under it
            Cue.STYLE: _signature(block) != self.plain,
            Cue.GEOMETRY: len(row) == 1
            or block.line.ruled
            or block.line.gap > self.usual_gap
            or not block.line.indent,
        }
        return frozenset(cue for cue, holds in shown.items() if holds)


def _topic_by_content(resume: Resume, rows: list[Row]) -> Topic:
    blocks = [block for row in rows for block in row if not is_prose(block.text)]
    heads = [block for block in blocks if not block.line.bullet]

    def count(among: list[Block], *tags: Tag) -> int:
        return sum(bool(resume.terms(block.span, *tags)) for block in among)

    ranges = sum(bool(period.last) for block in heads for period in block.periods)
    studies, titles = min(count(heads, Tag.DEGREE), count(heads, Tag.SCHOOL)), count(heads, Tag.TITLE)
    if studies and studies >= titles:
        return Topic.EDUCATION
    if ranges and titles >= ranges / 2:
        return Topic.JOBS
    if blocks and count(blocks, Tag.LANGUAGE) >= len(rows) / 2:
        return Topic.LANGUAGES
    if not ranges and count(blocks, Tag.SKILL) >= max(len(rows) / 2, 1):
        return Topic.SKILLS
    return Topic.OTHER


def _inline_section(resume: Resume, row: Row, current: Topic) -> Chapter | None:
    """ "Certifications: Registered Nurse" is a section of one row."""
    block = row[0]
    label, colon, rest = block.text.partition(":")
    topics = named_topics(label) if colon and rest.strip() else ()
    if not topics or topics[0] not in _LISTS or current in (Topic.SKILLS, topics[0]):
        return None
    span = resume.trimmed(Span(block.span.start + len(label) + 1, block.span.end))
    if current in _WITH_ENTRIES:
        spoken = topics[0] is Topic.LANGUAGES and resume.terms(span, Tag.LANGUAGE)
        studied = (
            current is Topic.EDUCATION
            and not block.line.bullet
            and topics[0] in (Topic.SKILLS, Topic.CERTIFICATIONS)
        )
        if not (spoken or studied or topics[0] is Topic.CERTIFICATIONS):
            return None
    return Chapter(
        topics, rows=[[replace(block, span=span, text=resume.quote(span)), *row[1:]]], heading=block
    )


def _without_column_labels(row: Row) -> Row:
    """A table's header row says nothing, unless it holds the heading: "年 月 免許・資格"."""
    label = re.compile(
        words_pattern("labels", "dates", "employer", "title", "institution", "degree", "location", "column"),
        re.I,
    )
    rest = [block for block in row if not label.fullmatch(block.text)]
    if len(row) > 1 and (not rest or (len(rest) == 1 and len(row) > 2 and named_topics(rest[0].text))):
        return rest
    return row


def find_sections(resume: Resume, name: Span | None) -> list[Chapter]:
    headings = _Headings(resume)
    current = Chapter((Topic.CONTACT,))
    sections = [current]
    by_column = {resume.rows[0][0].line.column: current} if resume.rows else {}
    column = next(iter(by_column), 0)
    for row in filter(None, map(_without_column_labels, resume.rows)):
        block = row[0]
        if block.line.column != column:
            column = block.line.column
            current = by_column.get(column) or _new_column(resume, current, block)
        is_title = re.fullmatch(words_pattern("words", "document_titles"), squeeze(block.text), re.I)
        if name and any(cell.span.overlaps(name) for cell in row):
            current = Chapter((Topic.CONTACT,), rows=[row])
        elif is_title:
            continue
        elif (topics := headings.topics(row, current.topic if current.topics else Topic.OTHER)) is not None:
            if topics != current.topics or not topics:  # else the same section, continued on a new page
                current = Chapter(topics, headings.cues(row), heading=block)
            current.rows += [row[1:]] if row[1:] else []
        elif inline := _inline_section(resume, row, current.topic if current.topics else Topic.OTHER):
            sections.append(inline)
            current = Chapter(current.topics, current.cues)
        else:
            current.rows.append(row)
        by_column[column] = current
        if not any(section is current for section in sections):
            sections.append(current)
    for section in sections:
        unheaded = section.topics in ((Topic.CONTACT,), (Topic.SUMMARY,))
        if not section.topics:
            section.topics = (_topic_by_content(resume, section.rows),)
        elif (
            unheaded
            and not any(Topic.JOBS in other.topics for other in sections)
            and _topic_by_content(resume, section.rows) is Topic.JOBS
        ):
            section.topics += (Topic.JOBS,)
    return [section for section in sections if section.rows]


def _new_column(resume: Resume, current: Chapter, first: Block) -> Chapter:
    """A column that opens without a heading carries on from the last, unless it opens with contact details."""
    opening = resume.text[first.span.start : first.span.start + 160]
    if "@" in opening or first.look.size > 1.3 * resume.body_look.size:
        return Chapter((Topic.CONTACT,))
    return Chapter(current.topics, current.cues) if current.rows else current
