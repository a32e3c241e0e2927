"""What this resume's headings look like, learned from those whose words give them away."""

import re
from collections import defaultdict
from statistics import median
from typing import NamedTuple

from extraction.claims import Topic
from extraction.headings import hinted_topics, named_topics
from extraction.nlp.prose import word_count
from extraction.nlp.resume import Block, Resume, Row
from extraction.nlp.terms import Tag
from extraction.vocabulary import is_term

_MAIN = {Topic.JOBS, Topic.EDUCATION, Topic.SKILLS}
# Inside these, "Achievements" or "Technologies" is a caption of one entry and opens no section.
WITH_ENTRIES = {Topic.JOBS, Topic.EDUCATION, Topic.PROJECTS, Topic.VOLUNTEERING}
LISTS = {Topic.SKILLS, Topic.LANGUAGES, Topic.CERTIFICATIONS, Topic.AWARDS, Topic.OTHER, Topic.REFERENCES}
_AFTER_SKILLS = {Topic.LANGUAGES, Topic.CERTIFICATIONS, Topic.OTHER, Topic.EDUCATION}
_AFTER_ENTRIES = _MAIN | {Topic.LANGUAGES, Topic.CERTIFICATIONS}
_ENOUGH = 20  # headings to learn a style from
_FIELD_TAGS = Tag.TITLE, Tag.LEGAL_FORM, Tag.ORGANISATION, Tag.SCHOOL, Tag.DEGREE


class _Style(NamedTuple):
    size: float
    bold: bool
    italic: bool
    color: str
    capitals: bool


def _style_of(block: Block) -> _Style:
    look = block.look
    return _Style(look.size, look.bold, look.italic, look.color, block.text.isupper())


def _is_short(block: Block) -> bool:
    return not block.periods and word_count(re.sub(r"\(.*", "", block.text)) <= 8


def _is_a_date(row: Row) -> bool:
    return len(row) == 1 and bool(row[0].periods) and word_count(row[0].text) <= 7 and "," not in row[0].text


class HeadingStyles:
    def __init__(self, resume: Resume) -> None:
        self._resume = resume
        body = resume.body_look
        self._plain = _Style(body.size, body.bold, body.italic, body.color, False)
        self._usual_gap = median([row[0].line.gap for row in resume.rows] or [0])
        self._named: dict[_Style, list[Block]] = defaultdict(list)
        for row in resume.rows:
            if _is_short(row[0]) and named_topics(row[0].text):
                self._named[_style_of(row[0])].append(row[0])
        self._styles = self._commonest_by_column()
        self._unstyled = not self._styles or self._plain in self._styles
        self._exclusive = {style for style in self._styles if self._is_exclusive(style)}

    def _topics_in(self, style: _Style) -> set[Topic]:
        return {named_topics(block.text)[0] for block in self._named[style]}

    def _commonest_by_column(self) -> set[_Style]:
        def weight(style: _Style) -> tuple[float, ...]:
            topics = self._topics_in(style)
            return 2 * len(topics & {Topic.JOBS, Topic.EDUCATION}) + len(topics), style.size, style.bold

        by_column: dict[int, set[_Style]] = defaultdict(set)
        for style, blocks in self._named.items():
            for block in blocks:
                by_column[block.line.column].add(style)
        chosen = {max(sorted(styles), key=weight) for styles in by_column.values()}
        # OCR can see one style as several, and a sidebar that was not told apart has a style of its own.
        scanned = any(page.ocr for page in self._resume.document.pages)
        varied = {s for s in self._named if len(self._topics_in(s)) > 2 and self._topics_in(s) - LISTS}
        chosen |= set(filter(self._stands_out, self._named if scanned else varied))
        if not any(self._topics_in(style) & WITH_ENTRIES for style in chosen):
            # What was found may be mere captions, as "Software" is under an unknown heading for skills.
            chosen |= self._discovered()
        return {s for s in chosen if s != self._plain or len(chosen) == 1}

    def _stands_out(self, style: _Style) -> bool:
        return style.size > self._plain.size + 1 or style.bold > self._plain.bold or style.capitals

    def _discovered(self) -> set[_Style]:
        """Where no heading's words are known: the most prominent style of lines that stand alone."""
        alone: dict[_Style, list[Row]] = defaultdict(list)
        for row in self._resume.rows[1:]:
            if len(row) == 1 and _is_short(row[0]) and not row[0].line.bullet:
                alone[_style_of(row[0])].append(row)
        likely = [
            style
            for style, rows in alone.items()
            if len(rows) >= 3
            and (style.size > self._plain.size + 1 or style.capitals)
            and sum(bool(hinted_topics(row[0].text)) or self._could_be_a_heading(row) for row in rows)
            > len(rows) * 2 / 3
        ]
        return {max(likely, key=lambda style: (style.size, style.capitals, style.bold))} if likely else set()

    def _is_marked_like(self, block: Block, style: _Style) -> bool:
        """In the style, and with the rule and the space above that all its known headings have."""
        known = [heading.line for heading in self._named[style][:_ENOUGH]]
        least_gap = min((line.gap for line in known if line.gap), default=0.0)
        ruled = block.line.ruled or sum(line.ruled for line in known) <= len(known) / 2
        # Larger type says enough, and the first heading often stands closer under the name.
        cramped = style.size <= self._plain.size + 1 and 0 < block.line.gap < least_gap * 2 / 3
        return _style_of(block) == style and ruled and not cramped

    def _is_exclusive(self, style: _Style) -> bool:
        """Whether only headings have the style. One that job titles share vouches for nothing.

        A shared style shows itself where a line in it comes right under another.
        """
        rows = self._resume.rows
        alike = [n for n, row in enumerate(rows) if _is_short(row[0]) and self._is_marked_like(row[0], style)]
        unnamed = {n for n in alike if not named_topics(rows[n][0].text)}
        next_row = sum(n + 1 in unnamed and len(rows[n]) == 1 for n in alike)
        after_date = sum(n + 2 in unnamed and _is_a_date(rows[n + 1]) for n in alike)
        if style == self._plain or not alike:
            return False
        if style.size > self._plain.size + 1 or style.capitals:
            return next_row + after_date <= len(alike) / 4
        return not next_row and not after_date and len(unnamed) <= len(alike) * 3 / 5

    def _is_prominent(self, block: Block) -> bool:
        style = _style_of(block)
        # OCR only estimates sizes, and scripts without capitals cannot follow a style that has them.
        return style != self._plain and any(
            abs(style.size - other.size) <= (1 if other.size > self._plain.size + 1 else 0.5)
            and style[1:4] == other[1:4]
            and style.capitals >= other.capitals
            for other in self._styles
        )

    def _is_set_apart(self, block: Block) -> bool:
        return block.line.ruled or block.line.gap > self._usual_gap + 3

    def _plain_opens(self, row: Row, topic: Topic, current: Topic) -> bool:
        """A heading's words, but not in the style of the other headings, if there is one."""
        block = row[0]
        alone = len(row) == 1 and (not block.text.endswith(":") or topic in _MAIN)
        apart = self._is_set_apart(block)
        # Japanese headings open with a mark, such as ■, that reads as a bullet.
        if block.line.bullet and not (alone and apart):
            return False
        if topic in (Topic.JOBS, Topic.EDUCATION) and current is not Topic.SKILLS:
            return alone or self._unstyled
        if current is Topic.EDUCATION and apart and topic in (Topic.LANGUAGES, Topic.SKILLS):
            return True
        if current in WITH_ENTRIES:
            return self._unstyled and (alone or apart)
        if current is not Topic.SKILLS:
            return len(row) == 1 or topic in LISTS
        # The others may be skills in their own right: "Leadership", "Training", "Social media".
        if self._unstyled:
            return topic in _MAIN or apart or (alone and topic in LISTS)
        return topic in _AFTER_SKILLS and _style_of(block) != self._plain

    def _could_be_a_heading(self, row: Row) -> bool:
        """For a line in the headings' own style, whose words are unknown."""
        block, style = row[0], _style_of(row[0])
        in_a_rail = len(row) > 1 and style.size <= self._plain.size and not style.capitals
        tags = (Tag.TITLE, Tag.LEGAL_FORM) + (Tag.SCHOOL, Tag.DEGREE) * (" " in block.text)
        names_a_thing = self._resume.terms(block.span, *tags) or self._resume.is_only(
            block.span, Tag.SKILL, Tag.LANGUAGE
        )
        return not (in_a_rail or names_a_thing or re.search(r"[\d@]", block.text))

    def _unnamed_opens(self, row: Row, current: Topic) -> bool:
        block, style = row[0], _style_of(row[0])
        hinted = hinted_topics(block.text)
        if style in self._exclusive and self._is_marked_like(block, style):
            return bool(hinted) or self._could_be_a_heading(row)
        known = self._resume.terms(block.span, *_FIELD_TAGS, Tag.SKILL)
        if known or block.line.bullet or word_count(block.text) > 4 or not hinted or hinted[0] is current:
            return False
        return self._is_prominent(block) and self._is_set_apart(block)

    def topics(self, row: Row, current: Topic) -> tuple[Topic, ...] | None:
        """The topics of the section that a row opens: () if its words do not say, None if it opens none."""
        block = row[0]
        if not _is_short(block) or is_term(block.text, "dates", "present"):
            return None
        if not (named := named_topics(block.text)):
            return hinted_topics(block.text) if self._unnamed_opens(row, current) else None
        if block.line.beside:  # in a table's header row, whose other cells were left out
            return named
        if self._is_prominent(block):
            is_caption = block.text.endswith(":") and _style_of(block) not in self._exclusive
            return (
                None if is_caption and current in WITH_ENTRIES and named[0] not in _AFTER_ENTRIES else named
            )
        return named if self._plain_opens(row, named[0], current) else None
