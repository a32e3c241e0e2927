"""Groups glyphs into words. A PDF need not store spaces, so the gaps decide."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from extraction.document import Rect
from extraction.reading.draft import DraftWord, normalise
from extraction.reading.pdf.glyphs import ICON, Glyph

ASCENT, DESCENT = 0.82, 0.22  # of the type size: fonts' own metrics are too often wrong
_WORD_GAP = 0.14  # of the type size, beyond the letter spacing
# TeX draws an accent as a glyph of its own, over the letter.
_ACCENTS = dict(
    zip(
        "´`¨ˆ˜¸ˇ˘˚˙˝¯",
        "\u0301\u0300\u0308\u0302\u0303\u0327\u030c\u0306\u030a\u0307\u030b\u0304",
        strict=True,
    )
)


def without_doubles(glyphs: list[Glyph]) -> list[Glyph]:
    """Text drawn twice with a small offset is fake bold, or a shadow."""
    seen: defaultdict[tuple[str, int], list[Glyph]] = defaultdict(list)
    kept = []
    for glyph in glyphs:
        text, x, y = glyph.text, glyph.x, glyph.y
        reach = min(0.12 * glyph.style.size, 0.5 * glyph.width)
        row = round(y / 4)
        own = seen[text, row]
        for other in (*own, *seen.get((text, row - 1), ()), *seen.get((text, row + 1), ())):
            if abs(other.x - x) <= reach and abs(other.y - y) <= reach:
                other.style = glyph.style._replace(bold=True)
                break
        else:
            own.append(glyph)
            kept.append(glyph)
    return kept


def _with_accents(glyphs: list[Glyph]) -> list[Glyph]:
    kept: list[Glyph] = []
    for glyph in glyphs:
        last = kept[-1] if kept else None
        if last and (last.text in _ACCENTS or glyph.text in _ACCENTS):
            accent, letter = (last, glyph) if last.text in _ACCENTS else (glyph, last)
            if letter.text.isalpha() and letter.x < accent.x + accent.width / 2 < letter.x + letter.width:
                letter.text = unicodedata.normalize(
                    "NFC", letter.text.replace("ı", "i") + _ACCENTS[accent.text]
                )
                kept[-1] = letter
                continue
        kept.append(glyph)
    return kept


def _runs(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    """Glyphs that follow each other along one baseline."""
    run: list[Glyph] = []
    for glyph in glyphs:
        if run:
            last, size = run[-1], glyph.style.size
            follows = -0.5 * size < glyph.x - (last.x + last.width) < 1.2 * size or last.x == glyph.x
            if not follows or abs(glyph.y - last.y) > 0.25 * size:
                yield run
                run = []
        run.append(glyph)
    if run:
        yield run


def _gap(before: Glyph, after: Glyph) -> float:
    return after.x - (before.x + before.width)


def _letter_spacing(glyphs: list[Glyph]) -> float:
    """The usual gap inside a word, where it is wide: "S K I L L S", typed or tracked."""
    pairs = [(a, b) for a, b in pairwise(g for g in glyphs if not g.text.isspace()) if a.text.isalnum()]
    gaps = sorted(_gap(a, b) for a, b in pairs if b.text.isalnum())
    if len(gaps) < 2 or gaps[len(gaps) // 5] < 0.04 * glyphs[0].style.size:
        return 0.0
    return median(gaps)


def _split(run: list[Glyph]) -> Iterator[tuple[list[Glyph], bool, bool]]:
    """Each word's glyphs, whether it touches the word before, and whether a space comes before it."""
    last: Glyph | None = None
    spaced = False
    for _, group in groupby(run, key=lambda glyph: (glyph.style.font, glyph.style.color, glyph.painted)):
        stretch = list(group)
        spacing = _letter_spacing(stretch)
        word: list[Glyph] = []
        opening = False, False
        for glyph in stretch:
            if glyph.text.isspace():
                spaced = True
                continue
            size = glyph.style.size
            excess = _gap(last, glyph) - spacing if last else size
            apart = excess > _WORD_GAP * size or (spaced and not spacing and excess > 0.03 * size)
            if word and (apart or glyph.style != word[-1].style or ICON in (glyph.text, word[-1].text)):
                yield word, *opening
                word = []
            if not word:
                opening = not apart, spaced or bool(spacing and glyph is not stretch[0])
            word.append(glyph)
            last, spaced = glyph, False
        if word:
            yield word, *opening


def _word(glyphs: list[Glyph], joined: bool, spaced: bool) -> DraftWord:
    first, last = glyphs[0], glyphs[-1]
    size = first.style.size
    edges: list[float] = []
    for glyph in glyphs:
        if (length := len(normalise(glyph.text))) == 1:
            edges.append(round(glyph.x, 1))
        else:
            edges += [round(glyph.x + glyph.width * part / length, 1) for part in range(length)]
    rect = (first.x, first.y - ASCENT * size, last.x + last.width, first.y + DESCENT * size)
    text = "".join(glyph.text for glyph in glyphs)
    return DraftWord(
        text, first.style, Rect(*(round(e, 1) for e in rect)), tuple(edges[1:]), joined, spaced=spaced
    )


def upright_words(glyphs: list[Glyph]) -> Iterator[tuple[DraftWord, bool]]:
    """Each word, and whether the file paints it."""
    for run in _runs(_with_accents([glyph for glyph in glyphs if glyph.rect is None])):
        for members, joined, spaced in _split(run):
            yield _word(members, joined, spaced), members[0].painted


def askew_lines(glyphs: list[Glyph]) -> Iterator[list[DraftWord]]:
    """Text at another angle than the rest: a heading up the margin, or a watermark."""
    line: list[DraftWord] = []
    last: Glyph | None = None
    for glyph in glyphs:
        if glyph.rect is None or glyph.text.isspace() or not glyph.painted:
            continue
        size = glyph.style.size
        gap = abs(complex(glyph.x - last.x, glyph.y - last.y)) - last.width if last else 0
        if line and abs(gap) > 0.8 * size:
            yield line
            line = []
        if line and gap < _WORD_GAP * size and (rect := line[-1].rect):
            line[-1].text += glyph.text
            line[-1].rect = Rect.around((rect, glyph.rect))
        else:
            line.append(DraftWord(glyph.text, glyph.style, glyph.rect))
        last = glyph
    if line:
        yield line
