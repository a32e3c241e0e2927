"""What this resume's headings look like, learned from those whose words give them away."""

import re
from collections import defaultdict
from statistics import median
from typing import NamedTuple

from extraction.claims import Topic
from extraction.headings import hinted_topics, named_topics
from extraction.nlp.cues import Cue, cues_where
from extraction.nlp.resume import Block, Resume, Row, is_prose, word_count
from extraction.nlp.terms import Tag
from extraction.vocabulary import is_term

_MAIN = {Topic.JOBS, Topic.EDUCATION, Topic.SKILLS}
# Inside these, "Achievements" or "Technologies" is a caption of one entry and opens no section.
WITH_ENTRIES = {Topic.JOBS, Topic.EDUCATION, Topic.PROJECTS, Topic.VOLUNTEERING}
LISTS = {Topic.SKILLS, Topic.LANGUAGES, Topic.CERTIFICATIONS, Topic.AWARDS, Topic.OTHER, Topic.REFERENCES}
_FIELD_TAGS = Tag.TITLE, Tag.LEGAL_FORM, Tag.ORGANISATION, Tag.SCHOOL, Tag.DEGREE


class _Style(NamedTuple):
    size: int
    bold: bool
    italic: bool
    color: str
    capitals: bool  # or the brackets and marks that Japanese uses instead


def _style_of(block: Block) -> _Style:
    look = block.look
    return _Style(
        round(look.size), look.bold, look.italic, look.color, block.text.isupper() or block.text[0] == "【"
    )


def _is_short(block: Block) -> bool:
    return not block.periods and word_count(re.sub(r"\(.*", "", block.text)) <= 8


class HeadingStyles:
    def __init__(self, resume: Resume) -> None:
        self._resume = resume
        body = resume.body_look
        self._plain = _Style(round(body.size), body.bold, body.italic, body.color, False)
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
            return len(topics & {Topic.JOBS, Topic.EDUCATION}) + len(topics) / 2, style.size, style.bold

        by_column: dict[int, set[_Style]] = defaultdict(set)
        for style, blocks in self._named.items():
            for block in blocks:
                by_column[block.line.column].add(style)
        chosen = {max(sorted(styles), key=weight) for styles in by_column.values()}
        return {s for s in chosen if s != self._plain or len(chosen) == 1 or len(self._topics_in(s)) > 2}

    def _is_marked_like(self, block: Block, style: _Style) -> bool:
        """In the style, and with the rule and the space above that all its known headings have."""
        known = [heading.line for heading in self._named[style]]
        least_gap = min((line.gap for line in known if line.gap), default=0.0)
        ruled = block.line.ruled or sum(line.ruled for line in known) < 0.6 * len(known)
        return _style_of(block) == style and ruled and not 0 < block.line.gap < 0.7 * least_gap

    def _is_exclusive(self, style: _Style) -> bool:
        """Whether only headings have the style. One that job titles share vouches for nothing."""
        rows, known = self._resume.rows, set(self._named[style])
        alike = [n for n, row in enumerate(rows) if _is_short(row[0]) and self._is_marked_like(row[0], style)]
        opens_a_section = any(
            _style_of(row[0]) == style and row[0] not in known and row[0].line.ruled >= rows[n][0].line.ruled
            for n in alike
            if rows[n][0] in known and named_topics(rows[n][0].text)[0] in WITH_ENTRIES and len(rows[n]) == 1
            for row in rows[n + 1 : n + 3]
        )
        return style != self._plain and not opens_a_section and len(known) >= 0.4 * len(alike)

    def _is_prominent(self, block: Block) -> bool:
        style = _style_of(block)
        # OCR only estimates sizes, and scripts without capitals cannot follow a style that has them.
        return style != self._plain and (
            any(
                abs(style.size - other.size) <= (other.size > self._plain.size + 1)
                and style[1:4] == other[1:4]
                and style.capitals >= other.capitals
                for other in self._styles
            )
            or all(style.size > other.size for other in self._styles)
        )

    def _is_set_apart(self, block: Block) -> bool:
        return block.line.ruled or block.line.gap > self._usual_gap + 3

    def _named_opens(self, row: Row, topic: Topic, current: Topic) -> bool:
        block = row[0]
        captioned = block.text.endswith(":")
        if self._is_prominent(block):
            style = _style_of(block)
            shared = style not in self._exclusive
            if topic is current and style in self._styles and not self._is_marked_like(block, style):
                return False
            own_section = topic in _MAIN or (
                topic in (Topic.CERTIFICATIONS, Topic.LANGUAGES) and self._is_set_apart(block)
            )
            return own_section or not (captioned and shared and current in WITH_ENTRIES)
        if (
            block.line.bullet
            or block.text[0].islower()
            or is_term(block.text, "labels", "title", "employer", "degree", "institution")
        ):
            return False
        alone = len(row) == 1 and not captioned
        if topic in (Topic.JOBS, Topic.EDUCATION) and current is not Topic.SKILLS:
            return alone or self._unstyled or current not in WITH_ENTRIES
        if current in WITH_ENTRIES:
            return (self._unstyled and (alone or self._is_set_apart(block))) or (
                alone and topic is Topic.LANGUAGES
            )
        if current is Topic.SKILLS:
            # Others may be skills in their own right: "Leadership", "Training", "Social media".
            if self._unstyled:
                return topic in _MAIN or self._is_set_apart(block) or (alone and topic in LISTS)
            return (
                topic in (Topic.LANGUAGES, Topic.CERTIFICATIONS, Topic.OTHER, Topic.EDUCATION)
                and _style_of(block) != self._plain
            )
        if topic is current:
            return self._is_set_apart(block)
        return len(row) == 1 or topic in LISTS or self._unstyled

    def _unnamed_opens(self, row: Row, current: Topic) -> bool:
        block, style = row[0], _style_of(row[0])
        hinted = hinted_topics(block.text)
        if style in self._exclusive and self._is_marked_like(block, style):
            in_a_rail = len(row) > 1 and style.size <= self._plain.size and not style.capitals
            tags = _FIELD_TAGS if " " in block.text else (Tag.TITLE, Tag.LANGUAGE)
            named_thing = self._resume.terms(block.span, *tags) or re.search(r"[\d@]", block.text)
            return bool(hinted) or not (
                in_a_rail or named_thing or self._resume.is_only(block.span, Tag.SKILL)
            )
        if (
            not hinted
            or hinted[0] is current
            or block.line.bullet
            or word_count(block.text) > 4
            or is_prose(block.text)
        ):
            return False
        if self._resume.terms(block.span, *_FIELD_TAGS, Tag.SKILL) or block.text[0].islower():
            return False
        alike = any(self._is_marked_like(block, other) for other in self._styles) or self._is_prominent(block)
        return alike and self._is_set_apart(block) and (len(row) == 1 or style != self._plain)

    def topics(self, row: Row, current: Topic) -> tuple[Topic, ...] | None:
        """The topics of the section that a row opens: () if its words do not say, None if it opens none."""
        block = row[0]
        if named := named_topics(block.text) if _is_short(block) else ():
            return named if self._named_opens(row, named[0], current) else None
        if (
            not _is_short(block)
            or is_term(block.text, "dates", "present")
            or not self._unnamed_opens(row, current)
        ):
            return None
        return hinted_topics(block.text)

    def cues(self, row: Row) -> frozenset[Cue]:
        """The cues that show a heading to be one."""
        block = row[0]
        return cues_where(
            geometry=len(row) == 1 or self._is_set_apart(block) or block.line.indent < row[1].line.indent,
            style=_style_of(block) != self._plain,
            vocabulary=True,  # by its words, or by those of the text under it
        )
