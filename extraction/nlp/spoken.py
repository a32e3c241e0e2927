"""Spoken languages. Their names come from CLDR."""

import re
from collections.abc import Iterator
from functools import cache

from extraction.claims import Kind, Topic
from extraction.document import Span
from extraction.headings import named_topics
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


def _unlisted(resume: Resume, chapter: Chapter, known: list[Span]) -> Iterator[Span]:
    """Single words that stand where the known languages do: dialects, and other names for a language."""
    looks = {resume.look(span) for span in known}
    for block in (block for row in chapter.rows for block in row):
        for match in re.compile(
            r"(?:^|(?<=[\n\t])|(?<=[,;|•] ))([^\W\d]{4,})(?= ?[(:–—-]|\.?[,;]|\.?$)"
        ).finditer(resume.text, *block.span):
            span = Span(*match.span(1))
            followed = resume.terms(Span(span.end, min(span.end + 24, len(resume.text))), Tag.LEVEL)
            plain = resume.terms(span, Tag.LANGUAGE, Tag.LEVEL, Tag.LANGUAGE_WORD) or named_topics(match[1])
            inside = resume.text.count("(", block.span.start, span.start) > resume.text.count(
                ")", block.span.start, span.start
            )
            if followed and not (plain or inside) and not match[1].islower() and resume.look(span) in looks:
                yield span


def read_languages(resume: Resume, chapter: Chapter) -> Iterator[Sighting]:
    """Outside a section on languages, a language counts only next to a level or to another language."""
    dedicated = Topic.LANGUAGES in chapter.topics
    found: list[Sighting] = []
    pieces = [p for row in chapter.rows for block in row for p in resume.split(block.span, _separator())]
    named = [language_of(resume, piece) for piece in pieces]
    for index, (piece, span) in enumerate(zip(pieces, named, strict=True)):
        in_company = sum(map(bool, named[max(index - 1, 0) : index + 2])) > 1
        if (
            span
            and not resume.follows_label(span.start, "personal")
            and (dedicated or in_company or resume.terms(Span(piece.start, span.end + 24), Tag.LEVEL))
        ):
            found.append(Sighting(Kind.LANGUAGE, span, NAMED_AS_AN_ITEM))
        if chapter.topic is Topic.LANGUAGES and not resume.terms(
            piece, Tag.CERTIFICATE, Tag.SCHOOL, Tag.SKILL
        ):
            others = (
                other for other in _outside_brackets(resume, piece) if not (span and span.covers(other))
            )
            found += [
                Sighting(Kind.LANGUAGE, other, cues_where(geometry=span, vocabulary=True)) for other in others
            ]
    yield from found
    if chapter.topics == (Topic.LANGUAGES,):
        for span in _unlisted(resume, chapter, [sighting.span for sighting in found]):
            yield Sighting(Kind.LANGUAGE, span, cues_where(geometry=True))
