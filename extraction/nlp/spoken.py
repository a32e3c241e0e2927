"""Spoken languages. Their names come from CLDR."""

import re
from collections.abc import Iterator
from functools import cache

from extraction.claims import Kind, Topic
from extraction.document import Span
from extraction.headings import named_topics
from extraction.nlp.chapters import Chapter
from extraction.nlp.resume import Block, Item, Resume, words_pattern
from extraction.nlp.terms import Tag

_ONE_WORD_ITEM = re.compile(r"(?:(?<=[\n\t])|(?<=[,;|•] ))[^\W\d]{4,}(?= ?[(:–—-]|\.?[,;]|\.?$)")
_LEVEL_REACH = 24  # characters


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


def _in_brackets(resume: Resume, start: int, span: Span) -> bool:
    return resume.text.count("(", start, span.start) > resume.text.count(")", start, span.start)


def _near_a_level(resume: Resume, start: int, span: Span) -> bool:
    return bool(resume.terms(Span(start, span.end + _LEVEL_REACH), Tag.LEVEL))


def _named(resume: Resume, pieces: list[Span], *, dedicated: bool) -> Iterator[Span]:
    """Outside a section on languages, a language counts only next to a level or to another language."""
    named = [language_of(resume, piece) for piece in pieces]
    for index, (piece, span) in enumerate(zip(pieces, named, strict=True)):
        if span is None or resume.follows_label(span.start, "personal"):  # "Nationality: French"
            continue
        in_company = sum(map(bool, named[max(index - 1, 0) : index + 2])) > 1
        if dedicated or in_company or _near_a_level(resume, piece.start, span):
            yield span


def _in_passing(resume: Resume, pieces: list[Span]) -> Iterator[Span]:
    for piece in pieces:
        if not resume.terms(piece, Tag.CERTIFICATE, Tag.SCHOOL, Tag.SKILL):
            names = (term.span for term in resume.terms(piece, Tag.LANGUAGE))
            yield from (span for span in names if not _in_brackets(resume, piece.start, span))


def _unlisted(resume: Resume, blocks: list[Block], known: list[Span]) -> Iterator[Span]:
    """Single words that stand where the known languages do: dialects, and other names for a language."""
    looks = {resume.look(span) for span in known}
    for block in blocks:
        for match in _ONE_WORD_ITEM.finditer(resume.text, *block.span):
            span = Span(*match.span())
            listed = resume.terms(span, Tag.LANGUAGE, Tag.LEVEL, Tag.LANGUAGE_WORD) or named_topics(match[0])
            if listed or match[0].islower() or _in_brackets(resume, block.span.start, span):
                continue
            if resume.look(span) in looks and _near_a_level(resume, span.end, span):
                yield span


def read_languages(resume: Resume, chapter: Chapter) -> Iterator[Item]:
    blocks = [block for row in chapter.rows for block in row]
    pieces = [piece for block in blocks for piece in resume.split(block.span, _separator())]
    named = list(_named(resume, pieces, dedicated=Topic.LANGUAGES in chapter.topics))
    yield from ((Kind.LANGUAGE, span) for span in named)
    for span in _in_passing(resume, pieces) if chapter.topic is Topic.LANGUAGES else ():
        if not any(map(span.overlaps, named)):
            yield Kind.LANGUAGE, span
    for span in _unlisted(resume, blocks, named) if chapter.topics == (Topic.LANGUAGES,) else ():
        yield Kind.LANGUAGE, span
