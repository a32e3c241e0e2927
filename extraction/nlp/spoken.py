"""Spoken languages. Their names come from CLDR."""

import re
from collections.abc import Iterator
from functools import cache

from extraction.claims import Kind, Topic
from extraction.document import Span
from extraction.nlp.chapters import Chapter
from extraction.nlp.cues import Sighting, cues_where
from extraction.nlp.resume import Resume, words_pattern
from extraction.nlp.terms import Tag

NAMED_AS_AN_ITEM = cues_where(geometry=True, vocabulary=True)


@cache
def _separator() -> re.Pattern[str]:
    return re.compile(rf"[,;、|•·/:]|\s{words_pattern('words', 'and')}\s|(?<=\))\s|\s[-–—]\s|\.\s")


def language_of(resume: Resume, item: Span) -> Span | None:
    """The language that an item such as "Fluent in Spanish" or "German (B2)" names."""
    names = resume.terms(item, Tag.LANGUAGE)
    if not names or resume.is_only(item, Tag.SKILL):
        return None
    span = names[0].span
    if (
        len(names) > 1
        and resume.text[span.end : names[1].span.start] == " "
        and resume.is_only(names[0].span, Tag.DIALECT)
    ):
        span = Span(span.start, names[1].span.end)  # "Mandarin Chinese"
    before, after = Span(item.start, span.start), Span(span.end, item.end)
    opens = before.start == before.end or resume.is_only(before, Tag.LEVEL, Tag.LEAD_IN, Tag.LANGUAGE_WORD)
    closes = not re.match(r"\s?\w", resume.quote(after)) or resume.terms(
        after, Tag.LEVEL, Tag.LANGUAGE_WORD, Tag.LANGUAGE
    )
    return span if opens and closes else None


def _outside_brackets(resume: Resume, piece: Span) -> Iterator[Span]:
    for term in resume.terms(piece, Tag.LANGUAGE):
        before = resume.text[piece.start : term.span.start]
        if before.count("(") <= before.count(")"):
            yield term.span


def read_languages(resume: Resume, chapter: Chapter) -> Iterator[Sighting]:
    """Outside a section on languages, a language counts only next to a level."""
    dedicated = Topic.LANGUAGES in chapter.topics
    for block in (block for row in chapter.rows for block in row):
        for piece in resume.split(block.span, _separator()):
            named = language_of(resume, piece)
            if named and (dedicated or resume.terms(Span(piece.start, named.end + 24), Tag.LEVEL)):
                yield Sighting(Kind.LANGUAGE, named, NAMED_AS_AN_ITEM)
            if chapter.topic is Topic.LANGUAGES and not resume.terms(
                piece, Tag.CERTIFICATE, Tag.SCHOOL, Tag.SKILL
            ):
                for span in _outside_brackets(resume, piece):
                    if not (named and named.covers(span)):
                        yield Sighting(Kind.LANGUAGE, span, cues_where(geometry=named, vocabulary=True))
