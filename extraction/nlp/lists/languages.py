"""Spoken languages. Their names come from CLDR."""

import re
from collections.abc import Iterator
from functools import cache

from extraction.claims import Topic
from extraction.document import Span
from extraction.nlp.denials import is_denied
from extraction.nlp.patterns import BULLETS
from extraction.nlp.prose import has_cjk, is_prose
from extraction.nlp.resume import ORG_TAGS, Block, Resume, words_pattern
from extraction.nlp.sections.heading_styles import WITH_ENTRIES
from extraction.nlp.sections.split import Section
from extraction.nlp.terms import Tag

_REACH = 24  # characters from a language to the word that shows it to be one
_SPEAKING = Tag.LEVEL, Tag.LANGUAGE_WORD


@cache
def _separator() -> re.Pattern[str]:
    return re.compile(rf"[,;、。★☆/:{BULLETS}]|\s{words_pattern('words', 'and')}\s|(?<=\))\s|\s[-–—]\s|\.\s")


def _names_in(resume: Resume, span: Span) -> list[Span]:
    names: list[Span] = []
    for name in (term.span for term in resume.terms(span, Tag.LANGUAGE)):
        if (
            names
            and resume.text[names[-1].end : name.start] == " "
            and resume.is_only(names[-1], Tag.DIALECT)
        ):
            names[-1] = Span(names[-1].start, name.end)  # "Mandarin Chinese"
        else:
            names.append(name)
    return names


def language_of(resume: Resume, item: Span) -> Span | None:
    """The language that an item such as "Fluent in Spanish" or "German (B2)" names."""
    names = _names_in(resume, item)
    if not names or resume.is_only(item, Tag.SKILL):
        return None
    before, after = Span(item.start, names[0].start), Span(names[0].end, item.end)
    opens = before.start == before.end or resume.terms(before, *_SPEAKING, Tag.LEAD_IN)
    closes = not re.match(r"\s?[^\W\d]", resume.quote(after)) or resume.terms(after, *_SPEAKING, Tag.LANGUAGE)
    return names[0] if opens and closes else None


def _in_brackets(resume: Resume, start: int, span: Span) -> bool:
    return resume.text.count("(", start, span.start) > resume.text.count(")", start, span.start)


def _in_block(resume: Resume, block: Block, topics: tuple[Topic, ...]) -> Iterator[Span]:
    """Outside a list of skills or languages, one counts only near a word such as "fluent" or "speak"."""
    pieces = resume.split(block.span, _separator())
    spoken = False
    for piece in pieces:
        around = Span(max(piece.start - _REACH, block.span.start), piece.end + _REACH)
        spoken = spoken or bool(resume.terms(around, *_SPEAKING))
        if name := language_of(resume, piece):
            listed = (
                Topic.LANGUAGES in topics
                or Topic.SKILLS in topics
                or (piece == block.span and topics[0] not in WITH_ENTRIES)
            )
            if (listed or spoken) and not resume.follows_label(
                name.start, "personal"
            ):  # "Nationality: French"
                yield name
        elif Topic.LANGUAGES in topics or (spoken and has_cjk(block.text)):
            names = [] if resume.terms(piece, *ORG_TAGS, Tag.SKILL) else _names_in(resume, piece)
            yield from (name for name in names if not _in_brackets(resume, piece.start, name))
        else:
            spoken = False


def read_languages(resume: Resume, section: Section) -> Iterator[Span]:
    for block in (block for row in section.rows for block in row if resume.terms(block.span, Tag.LANGUAGE)):
        if not (section.topic in WITH_ENTRIES and (block.line.bullet or is_prose(block.text))):
            spans = _in_block(resume, block, section.topics)
            yield from (span for span in spans if not is_denied(resume, block, span))
