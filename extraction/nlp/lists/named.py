"""Certifications, awards, projects and publications: named things, listed with their details."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from extraction.claims import Kind
from extraction.document import Span
from extraction.nlp.denials import is_denied
from extraction.nlp.entries.events import date_cells
from extraction.nlp.lists.wraps import unwrapped
from extraction.nlp.patterns import BULLETS, LINK
from extraction.nlp.places import is_place, is_town
from extraction.nlp.prose import word_count
from extraction.nlp.resume import ORG_TAGS, Block, Item, Look, Resume, Row, is_dated, words_pattern
from extraction.nlp.terms import Tag
from extraction.vocabulary import is_term

_DETAIL = re.compile(rf"\s?[{BULLETS}]\s?|\s[-–—/]\s|[,;、]\s?|:\s|(?<=[^\W\d]{{6}})\.\s")
_NEXT_ITEM = re.compile(f"[;{BULLETS}]")
_LONGEST_NAME = 16  # words


class _Text(NamedTuple):
    """A row's first stretch of text that is not a date."""

    row: Row
    block: Block
    span: Span
    look: Look

    @property
    def dated(self) -> bool:
        return is_dated([self.row])


@cache
def _remark() -> re.Pattern[str]:
    return re.compile(rf"{words_pattern('words', 'closing')}$|{words_pattern('words', 'issued')}(?!\w)", re.I)


@cache
def _suffix() -> re.Pattern[str]:
    number = r"\s(?:#|No\.|Nr\.|№|n[°º])\s?\S*\d.*|\s[A-Z]{0,3}-?\d{6,}.*"
    remark = rf"\s{words_pattern('words', 'issued')}(?:\s.*)?"
    return re.compile(rf"(?:\s?{words_pattern('words', 'obtained')}|{remark}|{number})$")


def _undated(resume: Resume, block: Block, start: int) -> Span:
    end = block.span.end
    if numbered := re.compile(r"\d\d?[.)]\s").match(resume.text, start, end):
        start = numbered.end()
    for period in block.periods:
        before, after = resume.text[start : period.span.start], resume.text[period.span.end : end]
        if len(before) <= 1:
            start = max(start, period.span.end)
        elif not (re.search(r"\w[: ]$", before) and re.match(r" \w", after)):  # else "ISO 9001:2015 Auditor"
            unclosed = before.count("(") > before.count(")")
            end = min(end, start + before.rindex("(") if unclosed else period.span.start)
    return resume.trimmed(Span(start, max(start, end)))


def _text_of(resume: Resume, row: Row) -> _Text | None:
    cells = date_cells(resume, row)
    for block in row:
        span = _undated(resume, block, max(block.span.start, cells.end if cells else 0))
        if any(map(str.isalpha, resume.quote(span))):
            if _remark().match(resume.text, *span) or LINK.fullmatch(resume.quote(span)):
                return None
            return _Text(row, block, span, resume.look(Span(span.start, span.start + 1)))
    return None


def _bare(resume: Resume, span: Span) -> Span:
    """Without the issuer, remark or number after it. An abbreviation in brackets is part of it."""
    end = span.end
    bracket = re.compile(r"\s?\(([^()]*)\)$").search(resume.text, *span)
    if bracket and not re.fullmatch(r"[A-Z\d-]{2,8}", bracket[1]):
        end = bracket.start()
    if suffix := _suffix().search(resume.text, span.start + 1, end):
        end = suffix.start()
    return resume.trimmed(Span(span.start, end))


def _is_detail(resume: Resume, piece: Span) -> bool:
    """An issuer, a town or a remark."""
    known = resume.terms(piece, *ORG_TAGS, Tag.CERTIFICATE, Tag.TITLE)
    issuer = known and known[-1].tag in ORG_TAGS and not resume.terms(piece, Tag.CERTIFICATE)
    placed = is_place(resume, piece) or is_town(resume, piece)
    return bool(issuer or placed or _remark().match(resume.text, *piece))


def _names(resume: Resume, span: Span, kind: Kind, *, alone: bool) -> list[Span]:
    """The name without its issuer or description, or the several names of a run-in list."""
    if (plain := resume.end_of_bold(span)) and any(map(str.isalpha, resume.text[plain : span.end])):
        return [resume.trimmed(Span(span.start, plain))]
    pieces = resume.split(span, _DETAIL)
    if kind is Kind.PUBLICATION or not pieces:
        return [span]
    if kind is Kind.CERTIFICATION and not re.search(r"\s[-–—]\s|: ", resume.quote(span)):
        known = [piece for piece in pieces if resume.terms(piece, Tag.CERTIFICATE)]
        run_in = len(pieces) > (1 if alone else 3) and not any(_is_detail(resume, piece) for piece in pieces)
        if run_in or len(known) > 1:
            return [_bare(resume, piece) for piece in (pieces if run_in else known)]
    end = pieces[0].end
    for piece in pieces[1:]:
        joint, text = resume.mark_before(piece), resume.quote(piece)
        subtitle = (joint == ":" and kind is Kind.CERTIFICATION) or is_term(text, "words", "tier")
        enumerates = joint == "," and re.match(r"[a-z]|\d\b|.* (?:and|&) ", text)
        if not (subtitle or enumerates) or _is_detail(resume, piece):
            break
        end = piece.end
    return [_bare(resume, Span(pieces[0].start, end))]


def _opens_item(resume: Resume, texts: list[_Text], index: int) -> bool:
    """Whether a row names a new item, or gives details of the one above."""
    first, text, line = texts[0], texts[index], texts[index].block.line
    if index == 0:
        return True
    if text.look != first.look or line.bullet != first.block.line.bullet:
        return False
    if line.bullet:
        return line.indent < first.block.line.indent + 4
    known = resume.terms(text.span, Tag.CERTIFICATE)
    if known or (text.dated and first.dated) or any(other.look != first.look for other in texts[:20]):
        return True
    return not resume.terms(text.span, *ORG_TAGS) and text.dated <= first.dated


def _side_by_side(resume: Resume, row: Row) -> list[_Text]:
    """The certificates of one row, each with its own details: "CPR (2021); First Aid, Red Cross"."""
    parts = [resume.part_of(block, piece) for block in row for piece in resume.split(block.span, _NEXT_ITEM)]
    texts = [text for part in parts if (text := _text_of(resume, [part]))]
    # A cell with only a date, or an issuer, shows that the row is about one certificate.
    details = any(_is_detail(resume, name) for text in texts for name in resume.split(text.span, _DETAIL)[:1])
    return texts if len(texts) == len(parts) and not details and len({t.look for t in texts}) == 1 else []


def read_named(resume: Resume, rows: list[Row], kind: Kind) -> Iterator[Item]:
    texts = [text for row in unwrapped(resume, rows) if (text := _text_of(resume, row))]
    for first in (text for index, text in enumerate(texts) if _opens_item(resume, texts, index)):
        items = (_side_by_side(resume, first.row) if kind is Kind.CERTIFICATION else []) or [first]
        for text in items:
            for name in _names(resume, text.span, kind, alone=len(texts) == len(items) == 1):
                fits = kind is Kind.PUBLICATION or 0 < word_count(resume.quote(name)) <= _LONGEST_NAME
                if fits and not is_denied(resume, text.block, name):
                    yield kind, name
