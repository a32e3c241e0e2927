"""Recognise the words in a picture of a page."""

import math
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress, pairwise
from statistics import fmean, median

import numpy as np
from PIL import Image

from extraction.document import Notice, Rect, Style
from extraction.reading.draft import DraftWord
from extraction.reading.ocr import tesseract
from extraction.reading.ocr.models import Character, Strip, find_strips, read_strip
from extraction.reading.ocr.pixels import Pixels, blobs, closed, cut_out, runs_of
from extraction.reading.ocr.words import InkLine, dark_on_white, measure, settle
from extraction.refusal import Refusal

MAX_LINES = 1200
_FINDER_SCALE = 1.5  # pixels to a point; more is slower and finds no more
_FINDER_PIXELS = 4_000_000
_SURE = 0.9  # the legibility of a line in a script that the model knows
_UNREADABLE = Notice(
    "ocr-unreadable",
    "Text in this scan could not be read. It may be blurred, handwritten, or in a script other than Latin, "
    "Chinese or Japanese. Read the original. For Cyrillic, an admin can install Tesseract.",
)


@dataclass(frozen=True, slots=True)
class Recognised:
    """Rectangles are points on the upright page, where the ink is."""

    words: list[DraftWord]
    turn: int = 0  # as in `Page.turn`
    notices: list[Notice] = field(default_factory=list)
    skew: float = 0.0  # degrees clockwise by which the lines slope; see `level`
    rules: list[Rect] = field(default_factory=list)  # as they lie once the page is level


def recognise(image: Image.Image, scale: float) -> Recognised:
    """`scale` is the picture's pixels to a point."""
    page: Pixels = np.asarray(image.convert("L"))
    zoom = min(_FINDER_SCALE / scale, math.sqrt(_FINDER_PIXELS / page.size))
    strips = find_strips(page, zoom)
    if len(strips) > MAX_LINES:
        raise Refusal(
            "too-large", f"A scanned page has more than {MAX_LINES:,} lines. Ask for a clearer copy."
        )
    turn = _turn(page, strips)
    if turn:
        page = np.ascontiguousarray(np.rot90(page, turn // 90))
        strips = find_strips(page, zoom)
    skew = median([strip.angle for strip in _longest(strips, 15) if abs(strip.angle) < 20] or [0.0])
    strips = sorted(
        (levelled for strip in strips if (levelled := _along(strip, skew))),
        key=lambda strip: (round((strip.y - strip.x * math.tan(math.radians(skew))) / scale / 5), strip.x),
    )
    inked = [(strip, crop) for strip in strips if (crop := _crop(page, strip)).min() < 255]
    strips, crops = [strip for strip, _ in inked], [crop for _, crop in inked]
    readings, notices = _read(crops)
    lines = [
        (strip, line)
        for strip, crop, characters in zip(strips, crops, readings, strict=True)
        if _confidence(characters) >= 0.5 and (line := measure(crop, characters))
    ]
    lost = 1 - sum(strip.length for strip, _ in lines) / max(sum(strip.length for strip in strips), 1)
    if strips and lost > 0.08:  # icons and specks account for less
        notices = [_UNREADABLE]
    settle([line for _, line in lines])
    words = _once_each([word for strip, line in lines for word in _place(strip, line, scale)])
    for order, word in enumerate(words):
        word.order = order
    return Recognised(words, turn, notices, skew, _rules(page, skew, scale))


def level(words: Iterable[DraftWord], skew: float) -> None:
    """Move words to where they would be on a straight scan. `level(words, -skew)` moves them back.

    A slope of one degree puts a date at the right margin a whole line below its job.
    """
    cos, sin = math.cos(math.radians(skew)), math.sin(math.radians(skew))
    for word in words:
        if word.rect:
            x0, top, x1, bottom = word.rect
            x, y = (x0 + x1) / 2, (top + bottom) / 2
            dx, dy = x * cos + y * sin - x, y * cos - x * sin - y
            word.rect = Rect(x0 + dx, top + dy, x1 + dx, bottom + dy)
            word.edges = tuple(edge + dx for edge in word.edges)


def _longest(strips: Iterable[Strip], count: int) -> list[Strip]:
    return sorted(strips, key=lambda strip: strip.height / strip.length)[:count]


def _turn(page: Pixels, strips: list[Strip]) -> int:
    sideways = sum(strip.length * (1 if strip.angle > 45 else -1) for strip in _longest(strips, 30)) > 0
    sample = _longest((strip for strip in strips if (strip.angle > 45) == sideways), 6)
    crops = [_crop(page, strip._replace(length=min(strip.length, strip.height * 12))) for strip in sample]

    def certainties(crops: Sequence[Pixels]) -> list[float]:
        return [character.confidence**4 for crop in crops for character in read_strip(crop)]

    upright = certainties(crops)
    if len(upright) >= 50 and fmean(upright) >= _SURE:  # text that is upside down comes to about 0.3
        return 90 * sideways
    # The model can make something of upside-down text, and most pages are the right way up.
    turned = certainties([crop[::-1, ::-1].copy() for crop in crops])
    return 90 * sideways + 180 * (sum(turned) > sum(upright) * (1 if sideways else 1.1))


def _along(strip: Strip, skew: float) -> Strip | None:
    """A short strip's own slope is noise, so it takes the page's. Text up the margin is left out."""
    off = math.radians(strip.angle - skew)
    cos, sin = abs(math.cos(off)), abs(math.sin(off))
    if strip.length > 4 * strip.height:
        return strip if cos > sin else None
    return Strip(
        strip.x,
        strip.y,
        strip.length * cos + strip.height * sin,
        strip.length * sin + strip.height * cos,
        skew,
    )


def _crop(page: Pixels, strip: Strip) -> Pixels:
    size = (math.ceil(strip.length), math.ceil(strip.height))
    middle = (strip.length / 2, strip.height / 2)
    return dark_on_white(
        cut_out(page, (strip.x, strip.y), middle, strip.angle, size, Image.Resampling.BICUBIC)
    )


def _confidence(characters: Sequence[Character]) -> float:
    return sum(character.confidence for character in characters) / max(len(characters), 1)


def _is_legible(crop: Pixels, characters: Sequence[Character]) -> bool:
    """The model is unsure of letters that it doesn't know, or passes over them in silence."""
    inked = np.flatnonzero((crop < 128).mean(axis=0) > 0.12)
    places = np.array([character.x for character in characters if not character.text.isspace()] or [np.inf])
    passed_over = np.abs(inked[:, None] - places).min(axis=1) > crop.shape[0] * 0.5
    return _confidence(characters) >= _SURE and bool(passed_over.sum() <= 0.1 * len(inked))


def _read(crops: list[Pixels]) -> tuple[list[list[Character]], list[Notice]]:
    readings = [read_strip(crop) for crop in crops]
    legible = [_is_legible(*pair) for pair in zip(crops, readings, strict=True)]
    widths = [crop.shape[1] / crop.shape[0] for crop in crops]

    def mostly(flags: Iterable[bool]) -> bool:
        return sum(width for width, flag in zip(widths, flags, strict=True) if flag) >= 0.75 * sum(widths)

    if mostly(legible):
        return readings, []
    if languages := tesseract.cyrillic_languages():
        try:
            second = tesseract.read_strips(crops, languages)
        except subprocess.SubprocessError:
            return readings, [_UNREADABLE]
        # The model is better at addresses and numbers, and Tesseract at words with Cyrillic in them.
        merged = [
            first if sure and (not _is_cyrillic(other) or "@" in (c.text for c in first)) else other
            for first, other, sure in zip(readings, second, legible, strict=True)
        ]
        if mostly(_confidence(line) >= 0.7 for line in merged):
            return merged, []
    return readings, [_UNREADABLE]


def _is_cyrillic(characters: Iterable[Character]) -> bool:
    return any("\u0400" <= character.text <= "\u04ff" for character in characters)


def _place(strip: Strip, line: InkLine, scale: float) -> list[DraftWord]:
    cos, sin = math.cos(math.radians(strip.angle)), math.sin(math.radians(strip.angle))
    down, size = line.baseline - strip.height / 2, line.size / scale

    def across(x: float) -> float:
        return (strip.x + (x - strip.length / 2) * cos - down * sin) / scale

    words = []
    for word in line.words:
        baseline = (strip.y + ((word.x0 + word.x1 - strip.length) / 2) * sin + down * cos) / scale
        rect = Rect(across(word.x0), baseline - 0.8 * size, across(word.x1), baseline + 0.2 * size)
        edges = tuple(across(min(max((a + b) / 2, word.x0), word.x1)) for a, b in pairwise(word.middles))
        words.append(DraftWord(word.text, Style(round(size * 2) / 2, word.bold), rect, edges))
    return words


def _once_each(words: list[DraftWord]) -> list[DraftWord]:
    """Neighbouring strips overlap, so both may read the dash or the bullet between them."""
    rects = np.array([word.rect for word in words]).reshape(-1, 4)
    kept = np.ones(len(words), dtype=bool)
    for index, word in enumerate(words):
        if len(word.text) == 1:
            middle = (rects[index, :2] + rects[index, 2:]) / 2
            covering = kept & (rects[:, :2] < middle).all(axis=1) & (middle < rects[:, 2:]).all(axis=1)
            kept[index] = covering.sum() < 2
    return list(compress(words, kept))


def _rules(page: Pixels, skew: float, scale: float) -> list[Rect]:
    height, width = page.shape
    straight = (
        cut_out(page, (0, 0), (0, 0), skew, (width, height), Image.Resampling.BILINEAR) if skew else page
    )
    thin = runs_of(closed(straight, round(3 * scale) | 1) - straight > 20)
    rules = []
    for blob in blobs(thin[thin[:, 2] - thin[:, 1] >= round(60 * scale) | 1]):
        rows, starts, ends = zip(*blob, strict=True)
        rules.append(Rect(min(starts) / scale, rows[0] / scale, max(ends) / scale, (rows[-1] + 1) / scale))
    return rules
