"""Arabic and Hebrew. A PDF holds their letters as they stand from left to right, which is backwards.

The Unicode algorithm goes the other way, from reading order to the page, and has no exact inverse.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, zip_longest

from extraction.reading.draft import DraftWord, normalise
from extraction.reading.pdf.glyphs import UNMAPPED, Glyph

# Letters and their marks, without the digits and punctuation of those scripts.
_LETTERS = (
    "\u0591-\u05f4\u0610-\u061a\u0620-\u065f\u066e-\u06d3\u06d5-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
)
_BACKWARDS = re.compile(f"[{_LETTERS}]")
_OTHER = rf"[^\W{_LETTERS}]"
_PIECE = re.compile(rf"[{_LETTERS}]+|\+?{_OTHER}(?:[^{_LETTERS}]*{_OTHER})?[+#%]*|.")
_MIRRORED = str.maketrans("()[]", ")(][")


def as_displayed(glyphs: list[Glyph]) -> list[Glyph]:
    """Every letter in its place from the left, in a ligature too, however the file orders them."""
    if not _BACKWARDS.search("".join(glyph.text for glyph in glyphs)):
        return glyphs
    glyphs = [glyph for glyph, after in zip_longest(glyphs, glyphs[1:]) if not _is_ornament(glyph, after)]
    placed = []
    for (backwards, _), group in groupby(glyphs, lambda g: (bool(_BACKWARDS.search(g.text)), round(g.y))):
        run = list(group)
        if backwards:
            run = [replace(glyph, text=normalise(glyph.text)[::-1] or glyph.text) for glyph in run]
        placed += run[::-1] if backwards and run[-1].x < run[0].x else run
    return placed


def _is_ornament(glyph: Glyph, after: Glyph | None) -> bool:
    """A letter's dots, or a stroke that joins two letters, may be a glyph that stands for no character."""
    overlaps = after is not None and abs(after.x - glyph.x) < glyph.width / 2
    return glyph.text == UNMAPPED and (overlaps or not glyph.width)


def in_logical_order(words: list[DraftWord]) -> list[DraftWord]:
    """A line's words in the order in which they are read."""
    text = "".join(word.text for word in words)
    if not (backwards := len(_BACKWARDS.findall(text))):
        return words
    pieces = [piece for word in words for piece in _pieces(word)]
    units = _units(pieces)
    kinds = "".join(kind for kind, _ in units)
    order = list(range(len(units)))
    # A full stop at the right end shows that the paragraph was typed as a left-to-right one.
    if 2 * backwards > sum(map(str.isalpha, text)) and not text.endswith((".", ":")):
        order.reverse()
    else:
        for stretch in re.finditer("N?R(?:[^L]*R)?", kinds):
            order[stretch.start() : stretch.end()] = order[stretch.start() : stretch.end()][::-1]

    ordered = []
    for place, index in enumerate(order):
        first, *rest = (pieces[number] for number in units[index][1])
        # The gap between two neighbours is recorded on the one at the right.
        right = index + 1 if place and order[place - 1] == index + 1 else place
        joined = place > 0 and pieces[units[right][1][0]].joined
        ordered += [replace(first, joined=joined), *rest]
    return _with_brackets_paired(ordered)


def _pieces(word: DraftWord) -> Iterator[DraftWord]:
    """Parts the letters of each direction from each other, and from punctuation at their ends."""
    assert word.rect is not None
    text = normalise(word.text)
    x0, _, x1, _ = word.rect
    even = [x0 + (x1 - x0) * index / len(text) for index in range(1, len(text))]
    edges = [x0, *(word.edges if len(word.edges) == len(even) else even), x1]
    for match in _PIECE.finditer(text):
        start, end = match.span()
        backwards = bool(_BACKWARDS.match(match[0]))
        yield replace(
            word,
            text=match[0][::-1] if backwards else match[0],
            rect=word.rect._replace(x0=edges[start], x1=edges[end]),
            edges=() if backwards else tuple(edges[start + 1 : end]),
            joined=word.joined or start > 0,
        )


def _units(pieces: list[DraftWord]) -> list[tuple[str, range]]:
    """The stretches that keep their inner order, each with the kind of its first piece."""
    kinds = "".join(map(_kind, pieces))
    return [(match[0][0], range(*match.span())) for match in re.finditer("L(?:[LN.]*L)?N*|N+|.", kinds)]


def _kind(piece: DraftWord) -> str:
    """R and L are letters that read from the right and from the left, N is a number, and "." the rest."""
    if _BACKWARDS.match(piece.text):
        return "R"
    return "L" if any(map(str.isalpha, piece.text)) else "N" if any(map(str.isdigit, piece.text)) else "."


def _with_brackets_paired(words: list[DraftWord]) -> list[DraftWord]:
    """Some files name a mirrored bracket by its shape, and others by its meaning."""
    first = next((word.text for word in words if word.text in ("(", ")", "[", "]")), "")
    if first not in (")", "]"):
        return words
    return [replace(w, text=w.text.translate(_MIRRORED)) if len(w.text) == 1 else w for w in words]
