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
from extraction.nlp.resume import Block, Item, Look, Resume, Row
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


def _is_rating(block: Block) -> bool:
    return bool(rating().fullmatch(block.text))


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


def _share_in(rows: list[Row], look: Look) -> int:
    return sum(len(block.text) for row in rows[:40] for block in row if block.look == look)


def _is_caption(resume: Resume, rows: list[Row], index: int) -> bool:
    """Whether the first cell of a row names a group of skills instead of being one."""
    row = rows[index]
    block = row[0]
    if (_is_list(resume, block) and not block.look.bold) or word_count(block.text) > 6:
        return False
    later = row[1:] or [cell for below in rows[index + 1 : index + 3] for cell in below]
    if len(row) > 1 and _is_rating(row[1]):
        later = [cell for below in rows[index + 1 : index + 2] for cell in below if _is_list(resume, cell)]
    after = next((cell for cell in later if not _is_rating(cell)), None)
    if after is None or _caption_end(resume, block) not in (None, block.span.end):
        return False
    known = resume.is_only(block.span, Tag.SKILL)
    if is_prose(after.text) and not _is_list(resume, after):
        return not known and after.look != block.look
    tinted = block.look.color != after.look.color and _share_in(rows, block.look) < _share_in(
        rows, after.look
    )
    stands_out = (block.look.bold, block.look.size) > (after.look.bold, after.look.size)
    if stands_out or tinted or (after.line.bullet and not block.line.bullet):
        return True
    if len(row) == 2 and _is_list(resume, after):
        return True
    heads_a_list = len(row) == 2 or _is_list(resume, after)
    return not known and not block.line.bullet and heads_a_list and bool(hinted_topics(block.text))


def _is_row_of_captions(rows: list[Row], index: int) -> bool:
    """The tops of several lists that stand side by side."""
    row, below = rows[index], rows[index + 1 : index + 2]
    if len(row) < 2 or not below or any(cell.look != row[0].look for cell in row) or _is_rating(below[0][0]):
        return False
    ours, theirs = row[0].look, below[0][0].look
    return (
        ours.size >= theirs.size
        and ours.bold >= theirs.bold
        and (ours.size > theirs.size + 1 or ours.bold > theirs.bold)
    )


def _topic_of(caption: str) -> Topic | None:
    """ "Other" and "Leadership" head skills here, whatever they would mean as headings."""
    topics = named_topics(caption) or tuple(
        t for t in hinted_topics(caption) if t in (Topic.LANGUAGES, Topic.OTHER)
    )
    return (
        None
        if not topics
        or Topic.SKILLS in hinted_topics(caption)[:1]
        or is_term(caption.split()[0], "words", "catch_all")
        else topics[0]
    )


def _runs(resume: Resume, rows: list[Row]) -> Iterator[_Run]:
    caption: Topic | None = None
    for index, row in enumerate(rows):
        cells = row
        if _is_row_of_captions(rows, index):
            caption = None
            continue
        if _is_caption(resume, rows, index):
            caption, cells = _topic_of(row[0].text), row[1:]
            if cells and resume.skills.canonical(row[0].text) and row[0].look == cells[0].look:
                cells = row[:1]  # a product, and what its user can do with it
            elif resume.is_only(row[0].span, Tag.LANGUAGE):
                caption = Topic.LANGUAGES
                yield _Run(row[0], row[0].span, caption)
        for block in cells:
            end = _caption_end(resume, block)
            if end is None:
                yield _Run(block, block.span, caption)
                continue
            label, rest = resume.trimmed(Span(block.span.start, end)), Span(end, block.span.end)
            topic = _topic_of(resume.quote(label))
            if resume.is_only(label, Tag.LANGUAGE):
                yield _Run(block, label, Topic.LANGUAGES)
            elif resume.is_only(label, Tag.SKILL) and is_prose(resume.quote(rest)):
                yield _Run(block, label, None)
            else:
                caption = topic if end == block.span.end else None
                yield _Run(block, rest, topic)


def _is_skill(resume: Resume, run: _Run, item: Span) -> bool:
    text = resume.quote(item)
    if run.topic in _NOT_SKILLS or word_count(text) > _LONGEST_ITEM or EMAIL.search(text):
        return False
    if resume.is_only(item, Tag.SKILL):
        return True
    among_languages = run.topic is Topic.LANGUAGES and resume.terms(run.span, Tag.LANGUAGE, Tag.LEVEL)
    denied = " " in text and any(
        t.span.start == item.start for t in resume.terms(item, Tag.NEGATION, Tag.WISH)
    )
    dated = any(period.last and period.span.overlaps(item) for period in run.block.periods)
    return not (among_languages or denied or dated or resume.is_only(item, Tag.LEVEL))


def read_skills(resume: Resume, section: Section) -> Iterator[Item]:
    for run in _runs(resume, unwrapped(resume, section.rows)):
        items = list(items_of(resume, run.span, bulleted=run.block.line.bullet))
        lengths = [word_count(resume.quote(item)) for item in items]
        # A list may have one long item. A sentence has few commas, or several long stretches between them.
        is_list = (
            len(items) > 2 and lengths[0] <= 5 and sum(length > 5 for length in lengths) <= len(items) // 4
        )
        if is_prose(resume.quote(run.span)) and not is_list and (len(items) < 3 or max(lengths) > 5):
            continue
        for item in items:
            if language_of(resume, item) or is_denied(resume, run.block, item):
                continue
            certified = resume.terms(item, Tag.CERTIFICATE) and (
                Topic.CERTIFICATIONS in section.topics or word_count(resume.quote(item)) > 2
            )
            if certified or run.topic is Topic.CERTIFICATIONS:
                yield Kind.CERTIFICATION, item
            elif _is_skill(resume, run, item):
                yield Kind.SKILL, item
