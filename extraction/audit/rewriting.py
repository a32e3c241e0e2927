"""Changes the words of a document and keeps its formatting, whatever format it came from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from itertools import groupby, pairwise

from extraction.document import Document, Line, Rect, Span, Word
from extraction.reading.draft import DraftLine, DraftWord, assemble

_LETTER_WIDTH, _LEADING = 0.5, 1.3  # times the size of the type


def rewritten(document: Document, replacements: Mapping[Span, str]) -> Document:
    """Each replacement takes the style, and the room, of the words that it starts in."""
    return _assembled(document, _drafts(document, replacements))


def respaced(document: Document, factor: float) -> Document:
    """With more or less blank space above each line."""
    return replace(document, lines=tuple(replace(line, gap=line.gap * factor) for line in document.lines))


def extended(document: Document, additions: Sequence[tuple[str, Line]]) -> Document:
    """With more lines at the end, each set like the line that is given with it."""
    drafts = _drafts(document, {})
    last = document.lines[-1]
    bottom = max((word.rect.bottom for word in last.words if word.rect), default=0.0)
    left = min(
        (w.rect.x0 for line in document.lines if _same_column(line, last) for w in line.words if w.rect),
        default=0.0,
    )
    order = max(line.order for line in document.lines)
    for text, like in additions:
        style = like.words[0].style
        top = bottom + like.gap
        bottom, order = top + style.size * _LEADING, order + 1
        rect = Rect(left, top, left + len(text) * style.size * _LETTER_WIDTH, top + style.size)
        words = list(_set(text, DraftWord("", style, rect if last.page else None)))
        drafts.append(DraftLine(words, last.page, last.column, order, ruled=like.ruled, gap=like.gap))
    return _assembled(document, drafts)


def doubled(document: Document, span: Span, text: str) -> Document:
    """With a copy of the span's line after it, which says `text` instead."""
    index = document.line_index(span.start)
    drafts = _drafts(document, {})
    copy = _drafts(document, {document.lines[index].span: text})[index]
    while index + 1 < len(drafts) and (drafts[index + 1].beside or drafts[index + 1].wrapped):
        index += 1
    drafts.insert(index + 1, copy)
    return _assembled(document, drafts)


def _same_column(one: Line, other: Line) -> bool:
    return (one.page, one.column) == (other.page, other.column)


def _assembled(document: Document, drafts: Sequence[DraftLine]) -> Document:
    return assemble(document.format, drafts, pages=document.pages)


def _drafts(document: Document, replacements: Mapping[Span, str]) -> list[DraftLine]:
    # One string for each character of the text, so that offsets hold until every replacement is in.
    pieces = list(document.text)
    for span, text in replacements.items():
        pieces[span.start : span.end] = [text, *[""] * (span.end - span.start - 1)]
    kept = [field.name for field in fields(DraftLine) if field.name != "words"]
    return [
        DraftLine(
            list(_words(document, line, pieces, list(replacements))),
            **{name: getattr(line, name) for name in kept},
        )
        for line in document.lines
    ]


def _words(
    document: Document, line: Line, pieces: Sequence[str], edited: Sequence[Span]
) -> Iterator[DraftWord]:
    def touched(word: Word) -> bool:
        return any(span.start <= word.end and word.start <= span.end for span in edited)

    for is_edited, group in groupby(line.words, touched):
        words = list(group)
        drafts = [_draft(document, word) for word in words]
        if is_edited:
            rects = [word.rect for word in words if word.rect]
            room = replace(drafts[0], rect=Rect.around(rects) if rects else None)
            yield from _set("".join(pieces[words[0].start : words[-1].end]), room)
        else:
            yield from drafts


def _draft(document: Document, word: Word) -> DraftWord:
    span = Span(word.start, word.end)
    link = next((link.target for link in document.links if link.span.covers(span)), None)
    joined = document.text[word.start - 1 : word.start].strip() != ""
    return DraftWord(document.quote(span), word.style, word.rect, word.edges, joined, link)


def _set(text: str, room: DraftWord) -> Iterator[DraftWord]:
    words = text.split()
    starts = [sum(len(word) + 1 for word in words[:index]) for index in range(len(words) + 1)]
    for word, (start, end) in zip(words, pairwise(starts), strict=True):
        rect = room.rect
        if rect:
            step = (rect.x1 - rect.x0) / (starts[-1] - 1)
            rect = rect._replace(x0=rect.x0 + start * step, x1=rect.x0 + (end - 1) * step)
        yield replace(room, text=word, rect=rect, edges=(), joined=room.joined and not start)
