"""Certifications, awards, projects and publications: named things, listed with their details."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from extraction.claims import Kind
from extraction.document import Span
from extraction.headings import named_topics
from extraction.nlp.denials import is_denied
from extraction.nlp.entries.events import date_cells
from extraction.nlp.lists.wraps import unwrapped
from extraction.nlp.patterns import BULLETS, LINK
from extraction.nlp.places import is_place, is_town
from extraction.nlp.prose import has_cjk, is_prose, word_count
from extraction.nlp.resume import ORG_TAGS, Block, Item, Look, Resume, Row, is_dated, words_pattern
from extraction.nlp.terms import Tag
from extraction.vocabulary import is_term

_DETAIL = re.compile(rf"\s?[{BULLETS}]\s?|\s[-–—/]\s|[,;、]\s?|:\s|(?<=[^\W\d]{6})\.\s")
_NEXT_ITEM = re.compile(f"[;{BULLETS}]")
_LONGEST_NAME = 16  # words
_SPACED = 3  # points more than the tightest gap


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
    if (label := re.compile(r"([^:]+):\s?(?=\S)").match(resume.text, start, end)) and named_topics(label[1]):
        start = label.end()
    for period in block.periods:
        before, after = resume.text[start : period.span.start], resume.text[period.span.end : end]
        if len(before) <= 1:
            start = max(start, period.span.end)
        elif not (re.search(r"\w[: ]$", before) and re.match(r" \w", after)):  # else "ISO 9001:2015 Auditor"
            unclosed = before.count("(") > before.count(")")
            end = min(end, start + before.rindex("(") if unclosed else period.span.start)
    return resume.trimmed(Span(start, max(start, end)))


def _text_of(resume: Resume, row: Row) -> _Text | None:
    cells = date_cells(resume, row) if len(row) > 2 or has_cjk(row[-1].text) else None
    for block in row:
        span = _undated(resume, block, max(block.span.start, cells.end if cells else 0))
        if any(map(str.isalpha, resume.quote(span))):
            if _remark().match(resume.text, *span) or LINK.fullmatch(resume.quote(span)):
                return None
            return _Text(row, block, span, resume.look(Span(span.start, span.start + 1)))
    return None


def _bare(resume: Resume, span: Span) -> Span:
    """Without the issuer, remark or number after it. An abbreviation or a level in brackets is part of it."""
    end = span.end
    bracket = re.compile(r"\s?\(([^()]*)\)$").search(resume.text, *span)
    if bracket and not (
        re.fullmatch(r"[A-Z\d-]{2,8}", bracket[1]) or resume.is_only(Span(*bracket.span(1)), Tag.LEVEL)
    ):
        end = bracket.start()
    if suffix := _suffix().search(resume.text, span.start + 1, end):
        end = suffix.start()
    return resume.trimmed(
        Span(span.start, end - (resume.text[end - 1] in ".。" and resume.text[end - 2].islower()))
    )


def _is_detail(resume: Resume, piece: Span) -> bool:
    """An issuer, a town, a number or a remark."""
    issuer = resume.terms(piece, *ORG_TAGS) and not resume.terms(piece, Tag.CERTIFICATE, Tag.TITLE, Tag.SKILL)
    placed = is_place(resume, piece) or is_town(resume, piece)
    return bool(
        issuer
        or placed
        or _remark().match(resume.text, *piece)
        or re.match(r"\W*\w{0,3}\d{4}", resume.quote(piece))
    )


def _names(resume: Resume, span: Span, kind: Kind, *, alone: bool) -> list[Span]:
    """The name without its issuer or description, or the several names of a run-in list."""
    if (plain := resume.end_of_bold(span)) and any(map(str.isalpha, resume.text[plain : span.end])):
        return [resume.trimmed(Span(span.start, plain))]
    pieces = resume.split(span, _DETAIL)
    if kind is Kind.PUBLICATION or not pieces:
        return [span]
    if kind is Kind.CERTIFICATION and len(pieces) > 1 and not re.search(r"\s[-–—]\s|: ", resume.quote(span)):
        names = [piece for piece in pieces if not _is_detail(resume, piece)]
        known = [piece for piece in names if resume.terms(piece, Tag.CERTIFICATE)]
        if len(names) == len(pieces) > (
            1 if alone and not resume.terms(pieces[0], Tag.TITLE) else 3
        ) or "、" in resume.quote(span):
            return [_bare(resume, piece) for piece in pieces]
        if len(known) > 1:
            return [_bare(resume, piece) for piece in known]
    end = pieces[0].end
    for piece in pieces[1:]:
        joint, text = resume.text[end : piece.start].strip(), resume.quote(piece)
        subtitle = (
            (joint == ":" and kind is Kind.CERTIFICATION)
            or is_term(text, "words", "tier")
            or (joint == "," and resume.terms(piece, Tag.TITLE) and resume.terms(piece, Tag.SKILL))
        )
        enumerates = joint == "," and (re.match(r"[a-z]|\d\b", text) or re.search(" (?:and|&) ", text))
        if not (subtitle or enumerates) or _is_detail(resume, piece):
            break
        end = piece.end
    return [_bare(resume, Span(pieces[0].start, end))]


def _opens_item(resume: Resume, texts: list[_Text], index: int) -> bool | None:
    """Whether a row names a new item, or gives details of the one above. None if nothing shows which."""
    first, text, line = texts[0], texts[index], texts[index].block.line
    if index == 0:
        return True
    if text.look != first.look or line.bullet != first.block.line.bullet:
        return False
    if line.bullet:
        return line.indent < first.block.line.indent + 4
    if any(other.look != first.look for other in texts) or (text.dated and first.dated):
        return True
    gaps = [other.row[0].line.gap for other in texts[1:]]
    if max(gaps) > min(gaps) + _SPACED and line.page == texts[index - 1].block.line.page:
        return text.row[0].line.gap > min(gaps) + _SPACED
    if resume.terms(text.span, Tag.CERTIFICATE) or is_term(
        resume.quote(text.span).split()[-1], "words", "tier"
    ):
        return True
    return False if resume.terms(text.span, *ORG_TAGS) or (text.dated and not first.dated) else None


def _side_by_side(resume: Resume, row: Row) -> list[Row]:
    """The certificates of one row, each with its own details: "CPR (2021); First Aid, Red Cross"."""
    parts = [resume.part_of(block, piece) for block in row for piece in resume.split(block.span, _NEXT_ITEM)]
    texts = [_text_of(resume, [part]) for part in parts]
    # A cell with only a date, or an issuer, shows that the row is about one certificate.
    several = len(parts) > 1 and all(
        text
        and text.look == texts[0].look
        and not _is_detail(resume, Span(text.span.start, resume.split(text.span, _DETAIL)[0].end))
        for text in texts
        if texts[0]
    )
    return [[part] for part in parts] if several and texts[0] else [row]


def read_named(resume: Resume, rows: list[Row], kind: Kind) -> Iterator[Item]:
    rows = unwrapped(resume, rows)
    texts = [text for row in rows if (text := _text_of(resume, row))]
    for index, first in enumerate(texts):
        opens = _opens_item(resume, texts, index)
        parts = _side_by_side(resume, first.row) if kind is Kind.CERTIFICATION else [first.row]
        for text in filter(None, (_text_of(resume, part) for part in parts if opens is not False)):
            for name in _names(resume, text.span, kind, alone=len(texts) == len(parts) == 1):
                quote = resume.quote(name)
                known = kind is Kind.CERTIFICATION and resume.terms(name, Tag.CERTIFICATE)
                wordy = word_count(quote) > _LONGEST_NAME or (is_prose(quote) and not known and not opens)
                if (
                    quote
                    and (kind is Kind.PUBLICATION or not wordy)
                    and not is_denied(resume, text.block, name)
                ):
                    yield kind, name
