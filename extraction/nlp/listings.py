"""Certifications, awards, projects and publications: named things, listed with their details."""

import re
from collections.abc import Iterator
from functools import cache

from extraction.claims import Kind
from extraction.document import Span
from extraction.nlp.cues import Cue, Sighting
from extraction.nlp.events import date_cells
from extraction.nlp.patterns import LINK
from extraction.nlp.resume import Block, Resume, Row, has_cjk, is_prose, word_count, words_pattern
from extraction.nlp.terms import Tag

_DETAIL = re.compile(r"\s?[|•·]\s?|\s[-–—]\s|[,;、]\s?|:\s")
_TIER = re.compile(
    r"(?:associate|professional|specialty|foundations?|expert|practitioner|advanced|level \w+|アソシエイト|プロフェッショナル)\b",
    re.I,
)


@cache
def _filler() -> re.Pattern[str]:
    return re.compile(rf"{words_pattern('words', 'closing')}$|{words_pattern('words', 'issued')}(?!\w)", re.I)


def _text_of(resume: Resume, row: Row) -> tuple[Block, Span] | None:
    """The row's first stretch of text that is not a date."""
    cells = date_cells(resume, row) if len(row) > 2 or has_cjk(row[-1].text) else None
    for block in row:
        start, end = block.span
        start = max(start, cells.end if cells else 0)
        if numbered := re.compile(r"\d\d?[.)]\s").match(resume.text, start, end):
            start = numbered.end()
        for period in block.periods:
            in_name = re.search(r"\w[: ]$", resume.text[start : period.span.start]) and re.match(
                r" \w", resume.text[period.span.end : end]
            )
            if period.span.start <= start + 1:
                start = max(start, period.span.end)
            elif not in_name:
                bracket = resume.text.rfind("(", start, period.span.start)
                end = min(
                    end,
                    bracket
                    if bracket > start and ")" not in resume.text[bracket : period.span.start]
                    else period.span.start,
                )
        span = resume.trimmed(Span(start, max(start, end)))
        if any(map(str.isalpha, resume.quote(span))):
            return (
                (block, span)
                if not _filler().match(resume.text, *span) and not LINK.fullmatch(resume.quote(span))
                else None
            )
    return None


def _names(resume: Resume, span: Span, kind: Kind, alone: bool) -> Iterator[Span]:
    """The name without its issuer or description, or the several names of a run-in list."""
    words = [
        w for line in resume.document.lines_of(span) for w in line.words if span.start <= w.start < span.end
    ]
    plain = next((word for word in words if not word.style.bold), None)
    if words and plain and words[0].style.bold and any(map(str.isalpha, resume.text[plain.start : span.end])):
        yield resume.trimmed(Span(span.start, plain.start))
        return
    if kind is Kind.PUBLICATION:
        yield span
        return
    pieces = resume.split(span, _DETAIL)
    certain = [
        bool(resume.terms(piece, Tag.CERTIFICATE)) and not resume.terms(piece, Tag.ORGANISATION, Tag.SCHOOL)
        for piece in pieces
    ]
    if (
        kind is Kind.CERTIFICATION
        and len(pieces) > 1
        and (all(certain) or (alone and len(pieces) > 2 and not re.search(r"\s[-–—]\s", resume.quote(span))))
    ):
        yield from pieces
        return
    if not pieces:
        return
    start, end = pieces[0]
    for piece in pieces[1:]:
        joint = resume.text[end : piece.start].strip()
        subtitle = joint == ":" and kind is Kind.CERTIFICATION
        if not (
            subtitle
            or _TIER.fullmatch(resume.quote(piece))
            or (
                joint == "," and resume.quote(piece)[0].islower() and not _filler().match(resume.text, *piece)
            )
        ):
            break
        end = piece.end
    if issuer := re.compile(r"\s?\([^()]*\)$").search(resume.text, start, end):
        if resume.terms(Span(*issuer.span()), Tag.ORGANISATION, Tag.SCHOOL, Tag.LEGAL_FORM):
            end = issuer.start()
    if obtained := re.compile(rf"\s?{words_pattern('words', 'obtained')}$").search(resume.text, start, end):
        end = obtained.start()
    yield Span(start, end)


def read_listing(resume: Resume, rows: list[Row], kind: Kind) -> Iterator[Sighting]:
    texts = [(row, *found) for row in rows if (found := _text_of(resume, row))]
    if not texts:
        return

    def look(span: Span) -> tuple[object, ...]:
        return resume.look(Span(span.start, span.start + 1))

    first_row, first_block, first_span = texts[0]
    styled = any(look(span) != look(first_span) for _, _, span in texts)
    gaps = [row[0].line.gap for row, _, _ in texts[1:]]
    spaced = bool(gaps) and max(gaps) > min(gaps) + 2.5
    for index, (row, block, span) in enumerate(texts):
        dated, first_dated = (any(b.periods for b in r) for r in (row, first_row))
        known = kind is Kind.CERTIFICATION and bool(resume.terms(span, Tag.CERTIFICATE))
        level = block.line.bullet == first_block.line.bullet and (
            not block.line.bullet or block.line.indent < first_block.line.indent + 4
        )
        apart = (
            not index
            or block.line.bullet
            or not spaced
            or row[0].line.gap > min(gaps) + 2.5
            or not row[0].line.gap
            and block.line.page != texts[index - 1][1].line.page
        )
        in_style = look(span) == look(first_span)
        issuer = (
            index
            and not known
            and (
                resume.terms(span, Tag.ORGANISATION, Tag.SCHOOL, Tag.LEGAL_FORM, Tag.PLACE)
                or dated != first_dated
            )
        )
        if (
            not level
            or not in_style
            or not (styled or apart or (dated and first_dated))
            or (
                issuer
                and not styled
                and not block.line.bullet
                and not (spaced and apart)
                and not (dated and first_dated)
                and dated == first_dated
            )
        ):
            continue
        if not styled and not block.line.bullet and index and dated and not first_dated and not known:
            continue
        for name in _names(resume, span, kind, alone=len(texts) == 1):
            text = resume.quote(name)
            if not text or (
                kind is not Kind.PUBLICATION and (is_prose(text) and not known or word_count(text) > 16)
            ):
                continue
            shown = {
                Cue.GEOMETRY: apart or dated,
                Cue.STYLE: styled or len(texts) > 1 or name == span,
                Cue.VOCABULARY: known,
            }
            yield Sighting(kind, name, {cue for cue, holds in shown.items() if holds})
