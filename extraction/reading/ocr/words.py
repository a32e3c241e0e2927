"""Measure recognised lines against their ink: where each word lies, how large it is, and how heavy."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import numpy as np
from numpy.typing import NDArray

from extraction.reading.ocr.models import Character
from extraction.reading.ocr.pixels import Pixels

# Fractions of the type size, which vary little between text fonts.
_CAPITAL, _SMALL_LETTER, _IDEOGRAPH = 0.71, 0.5, 0.9
_WORD_GAP = 0.5  # wider than any gap inside a word
_SHORT_LETTERS = frozenset("acegmnopqrsuvwxyzавгджзиклмнопрстухцчшщъыьэюя")
_INK = 170  # the lightest grey that counts
_BOLD = 1.2  # the least by which bold strokes are wider


@dataclass(slots=True)
class InkWord:
    text: str
    x0: float
    x1: float
    middles: list[float]  # of its characters
    stroke: float
    bold: bool = False


@dataclass(slots=True)
class InkLine:
    """In pixels of the line's own crop."""

    words: list[InkWord]
    baseline: float
    size: float

    @property
    def length(self) -> int:
        return sum(len(word.text) for word in self.words)


def dark_on_white(crop: Pixels) -> Pixels:
    background = float(np.median(crop))
    darkest, lightest = np.percentile(crop, (1, 99))
    ink = darkest if background - darkest >= lightest - background else lightest
    if abs(background - ink) < 8:
        return np.full_like(crop, 255)
    stretched: Pixels = np.clip((crop - ink) * 255.0 / (background - ink), 0, 255).astype(np.uint8)
    # The borders of a table cell, which would be read as "|" and "_".
    marked, rows = stretched < 235, np.arange(len(crop))
    stretched[:, marked.mean(axis=0) > 0.9] = 255
    stretched[(marked.mean(axis=1) > 0.6) & (abs(rows / len(crop) - 0.5) > 0.34)] = 255
    return stretched


def measure(crop: Pixels, characters: Sequence[Character]) -> InkLine | None:
    text = "".join(character.text for character in characters).strip()
    ink = crop < _INK
    ink[ink.mean(axis=1) > 0.9] = False  # a rule or an underline
    profile = ink.sum(axis=1)
    if not text or not profile.any():
        return None
    # The band of ink around the middle: the crop may graze the lines above and below.
    middle = int((profile * np.hanning(len(profile) + 2)[1:-1]).argmax())
    blank = np.flatnonzero(profile <= profile[middle] * 0.03)
    top = int(max(blank[blank < middle], default=-1)) + 1
    bottom = int(min(blank[blank > middle], default=len(profile)))
    if sum(map(_is_wide, text)) >= max(len(text) / 4, 1):
        size = (bottom - top) / _IDEOGRAPH
        baseline = bottom - 0.1 * size
    else:
        baseline = top + int(np.flatnonzero(profile[top:bottom] >= profile[middle] * 0.4)[-1]) + 1
        tall = any(c.isalnum() and c not in _SHORT_LETTERS for c in text)
        size = (baseline - top) / (_CAPITAL if tall else _SMALL_LETTER)
    size = max(size, crop.shape[0] * 0.35)  # a lone dash or dot has no height to measure
    words = _words(crop[top:bottom], characters, size)
    return InkLine(words, baseline, size) if words else None


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def _words(band: Pixels, characters: Sequence[Character], size: float) -> list[InkWord]:
    inked = band.min(axis=0) < _INK
    changes = np.flatnonzero(np.diff(np.concatenate([[1], inked, [1]]).astype(np.int8)))
    gaps = [(int(start), int(end)) for start, end in changes.reshape(-1, 2)]
    printed = [(index, c) for index, c in enumerate(characters) if not c.text.isspace()]
    groups, cuts = [[printed[0][1]]], [0]
    for (last, before), (index, after) in pairwise(printed):
        between = [gap for gap in gaps if gap[1] > before.x and gap[0] < after.x]
        start, end = max(
            between, key=lambda gap: gap[1] - gap[0], default=(int(before.x + after.x) // 2,) * 2
        )
        wide = _is_wide(before.text) or _is_wide(after.text)
        unread_space = before.x < (start + end) / 2 < after.x and end - start > _WORD_GAP * size * (
            1.6 if wide else 1
        )
        if index > last + 1 or unread_space:
            groups.append([])
            cuts.append(max((start + end) // 2, cuts[-1]))
        groups[-1].append(after)

    words = []
    for group, (start, end) in zip(groups, pairwise([*cuts, len(inked)]), strict=True):
        start, end = max(start, int(group[0].x - size)), min(end, int(group[-1].x + size))
        columns = np.flatnonzero(inked[start:end])
        text = "".join(character.text for character in group)
        if not (len(columns) or any(map(str.isalnum, text))):
            continue  # punctuation with no ink
        x0, x1 = (
            (start + int(columns[0]), start + int(columns[-1]) + 1) if len(columns) else (start, start + 1)
        )
        words.append(InkWord(text, x0, x1, [character.x for character in group], _stroke(band[:, x0:x1])))
    return words


def _stroke(word: Pixels) -> float:
    """The width of a stroke: twice the area of the ink, divided by the length of its outline."""
    ink = np.pad(1 - word / 255, 1)
    return float(2 * ink.sum() / max(np.hypot(*np.gradient(ink)).sum(), 1))


def settle(lines: Sequence[InkLine]) -> None:
    """Give lines of nearly one size exactly one size, and mark what is heavier than the page's text."""
    left = list(lines)
    while left:
        near = ([other for other in left if abs(other.size / line.size - 1) <= 0.11] for line in left)
        alike = max(near, key=lambda group: sum(line.length for line in group))
        size = median(line.size for line in alike for _ in line.words)
        left = [line for line in left if not any(line is other for other in alike)]
        for line in alike:
            line.size = size

    def weight(word: InkWord, line: InkLine) -> float:
        return float(word.stroke / line.size**0.7)  # blur adds the same to strokes of any size

    weights = [weight(word, line) for line in lines for word in line.words for _ in word.text]
    threshold = _bold_threshold(np.array(weights)) if weights else 0.0
    for line in lines:
        for word in line.words:
            word.bold = weight(word, line) > threshold
        for before, word in pairwise(line.words):
            if len(word.text) < 3:  # too little ink to judge
                word.bold = before.bold


def _bold_threshold(weights: NDArray[np.float64]) -> float:
    """Halfway between the page's two weights of type. Where it has one, above that."""
    threshold = float(np.percentile(weights, 25)) * _BOLD
    for _ in range(3):
        light, heavy = np.median(weights[weights <= threshold]), weights[weights > threshold]
        if not len(heavy) or np.median(heavy) < light * _BOLD:
            return float(light * _BOLD)
        threshold = float(light + min(np.median(heavy), light * 1.5)) / 2
    return threshold
