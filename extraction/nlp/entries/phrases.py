"""Cuts a line of an entry's head into phrases, each of which may be a field."""

import re
from collections.abc import Iterable
from functools import cache

from extraction.document import Span
from extraction.nlp.entries.clues import Phrase, mark_places, phrase_at
from extraction.nlp.entries.cuts import CUTS, around_places
from extraction.nlp.patterns import BULLETS, EMAIL
from extraction.nlp.resume import Block, Resume, pattern_of, words_pattern
from extraction.nlp.terms import Tag
from extraction.vocabulary import CJK

_LONGEST_HEAD = 400  # characters
_SEPARATOR = re.compile(
    rf"""
    \s?[{BULLETS}]\s? | [,;、]\s? | :\s | \s(?:[-–—~@/]|//)\s | --+ | —+
    | (?<=\w)[-–]\s(?=[A-ZА-Я])  # a dash that lost a space, as in OCR
    | (?<=[^\W\d]{{7}})\.\s | (?<=[^\W\d]{{5}})\.$  # full stops after words too long to be abbreviations
    | (?<=[{CJK}]): | 】 | (?<=[{CJK})])[ ・/](?=[{CJK}])
    """,
    re.VERBOSE,
)


@cache
def _noise() -> re.Pattern[str]:
    duration = rf"(?:\d+\+?\s?{words_pattern('dates', 'durations')}\.?(?![^\W{CJK}\d])\s?)+"
    return re.compile(rf"{duration}|{EMAIL.pattern}|https?://\S+|www\.\S+|\ufffd+(?!\w)", re.I)


def _parts(resume: Resume, span: Span, cuts: Iterable[Span]) -> list[Span]:
    """What the cuts leave of a span."""
    parts, start = [], span.start
    for cut in sorted(cuts):
        parts.append(Span(start, max(cut.start, start)))
        start = max(start, cut.end)
    trimmed = map(resume.trimmed, [*parts, Span(start, max(span.end, start))])
    return [part for part in trimmed if part.start < part.end]


def _is_legal_suffix(resume: Resume, name: Span, piece: Span) -> bool:
    """The end of "Acme, Inc.", but not of "Denver, CO" or "Calgary, AB"."""
    joined = resume.text[name.end : piece.start].strip() in (",", ".", "")
    return joined and resume.is_only(piece, Tag.LEGAL_FORM) and not resume.is_only(piece, Tag.REGION)


def phrases_in(resume: Resume, block: Block, spans: list[Span], *, studies: bool) -> list[Phrase]:
    role = Tag.DEGREE if studies else Tag.TITLE
    places = [cut for span in spans for cut in around_places(resume, span, role)]
    pieces = [piece for span in spans for piece in resume.split(span, _SEPARATOR)]
    pieces = [part for piece in pieces for part in _parts(resume, piece, filter(piece.overlaps, places))]
    for find in CUTS:
        cuts = ((piece, list(find(resume, piece, role))) for piece in pieces)
        pieces = [
            part for piece, found in cuts for part in (_parts(resume, piece, found) if found else [piece])
        ]
    named: list[Span] = []
    # Brackets that were cut off may have separators inside them.
    for piece in (piece for span in pieces for piece in resume.split(span, _SEPARATOR)):
        if dangling := pattern_of(r"\s{}$", "of", "and", "at", "employed_by").search(resume.text, *piece):
            piece = Span(piece.start, dangling.start())
        if named and _is_legal_suffix(resume, named[-1], piece):
            named[-1] = Span(named[-1].start, piece.end)
        elif any(map(str.isalpha, resume.quote(piece))):
            named.append(piece)
    phrases = [phrase_at(resume, block, span, studies=studies) for span in named]
    mark_places(resume, phrases)
    return phrases


def phrases_of(resume: Resume, block: Block, *, studies: bool) -> list[Phrase]:
    """The block's phrases, around its dates, durations and addresses."""
    opening = Span(block.span.start, min(block.span.end, block.span.start + _LONGEST_HEAD))
    noise = [Span(*match.span()) for match in _noise().finditer(resume.text, *opening)]
    cuts = (period.span for period in block.periods if opening.covers(period.span))
    spans = _parts(resume, opening, [*cuts, *noise])
    return phrases_in(resume, block, spans, studies=studies)
