"""The items of a skills section, whatever the trade."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from extraction.claims import Kind, Topic
from extraction.document import Span
from extraction.headings import hinted_topics, named_topics
from extraction.nlp.denials import is_denied
from extraction.nlp.lists.languages import language_of
from extraction.nlp.lists.skill_items import SEPARATOR, items_of, rating
from extraction.nlp.lists.wraps import unwrapped
from extraction.nlp.patterns import EMAIL
from extraction.nlp.prose import is_prose, word_count
from extraction.nlp.resume import Block, Item, Resume, Row
from extraction.nlp.sections.split import Section
from extraction.nlp.terms import Tag
from extraction.vocabulary import is_term

_LONGEST_ITEM = 10  # words
_NOT_SKILLS = (Topic.OTHER, Topic.AWARDS, Topic.REFERENCES, Topic.VOLUNTEERING)


class _Run(NamedTuple):
    """Items in a row, and the topic of the caption that they stand under."""

    block: Block
    span: Span
    topic: Topic | None


def _is_list(resume: Resume, block: Block) -> bool:
    return len(resume.split(block.span, SEPARATOR)) > 1


def _caption_end(resume: Resume, block: Block) -> int | None:
    """Where "Databases:" ends, or a caption in bold with no colon."""
    if colon := re.compile(r":(?!//)").search(resume.text, *block.span):
        caption = resume.text[block.span.start : colon.start()]
        if word_count(caption) <= 6 and caption.count("(") == caption.count(")"):
            return None if rating().fullmatch(resume.text, colon.start(), block.span.end) else colon.end()
    plain = resume.end_of_bold(block.span)
    if plain is None or SEPARATOR.search(resume.text, block.span.start, plain + 1):
        return None
    return None if rating().search(resume.text[plain - 1 : block.span.end]) else plain


def _is_caption(resume: Resume, rows: list[Row], index: int) -> bool:
    """Whether the first cell of a row names a group of skills instead of being one."""
    block, *beside = rows[index]
    later = beside or [cell for below in rows[index + 1 : index + 3] for cell in below]
    after = next((cell for cell in later if not rating().fullmatch(cell.text)), None)
    is_a_list = _is_list(resume, block) and not block.look.bold
    if after is None or is_a_list or _caption_end(resume, block) not in (None, block.span.end):
        return False
    named = not (resume.is_only(block.span, Tag.SKILL) or block.line.bullet) and hinted_topics(block.text)
    reasons = (
        (block.look.bold, block.look.size) > (after.look.bold, after.look.size),
        after.line.bullet and not block.line.bullet,
        len(beside) == 1 and _is_list(resume, after),
        named and (len(beside) == 1 or _is_list(resume, after)),
    )
    return any(reasons)


def _topic_of(caption: str) -> Topic | None:
    """ "Other" and "Leadership" head skills here, whatever they would mean as headings."""
    topics = named_topics(caption)
    return topics[0] if topics and not is_term(caption.split()[0], "words", "catch_all") else None


def _runs(resume: Resume, rows: list[Row]) -> Iterator[_Run]:
    caption: Topic | None = None
    for index, row in enumerate(rows):
        if _is_caption(resume, rows, index):
            caption, row = _topic_of(row[0].text), row[1:]
        for block in row:
            if (end := _caption_end(resume, block)) is None:
                yield _Run(block, block.span, caption)
                continue
            label = resume.trimmed(Span(block.span.start, end))
            topic = Topic.OTHER if resume.is_only(label, Tag.LANGUAGE) else _topic_of(resume.quote(label))
            caption = topic if end == block.span.end else None
            yield _Run(block, Span(end, block.span.end), topic)


def _is_skill(resume: Resume, run: _Run, item: Span) -> bool:
    text = resume.quote(item)
    if run.topic in _NOT_SKILLS or word_count(text) > _LONGEST_ITEM or EMAIL.search(text):
        return False
    among_languages = run.topic is Topic.LANGUAGES and resume.terms(run.span, Tag.LANGUAGE, Tag.LEVEL)
    denied = any(term.span.start == item.start for term in resume.terms(item, Tag.NEGATION, Tag.WISH))
    other = among_languages or (denied and " " in text) or resume.is_only(item, Tag.LEVEL)
    return not other or resume.is_only(item, Tag.SKILL)


def read_skills(resume: Resume, section: Section) -> Iterator[Item]:
    for run in _runs(resume, unwrapped(resume, section.rows)):
        items = list(items_of(resume, run.span, bulleted=run.block.line.bullet))
        lengths = [word_count(resume.quote(item)) for item in items]
        # A list may have one long item. A sentence has few commas, or several long stretches between them.
        long = sum(length > 5 for length in lengths)
        is_list = len(items) > 2 and lengths[0] <= 5 and long <= len(items) // 4
        if is_prose(resume.quote(run.span)) and not is_list:
            continue
        for item in items:
            if language_of(resume, item) or is_denied(resume, run.block, item):
                continue
            certified = resume.terms(item, Tag.CERTIFICATE) and word_count(resume.quote(item)) > 2
            if certified or run.topic is Topic.CERTIFICATIONS:
                yield Kind.CERTIFICATION, item
            elif _is_skill(resume, run, item):
                yield Kind.SKILL, item
