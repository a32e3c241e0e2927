"""Lines of tokens to the arrays that the network takes. Training and reading share this code."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from math import log1p, log2
from typing import Any

import numpy as np
from numpy.typing import NDArray

from extraction.document import Style
from extraction.trained.lexicon import Lexicon
from extraction.trained.tokens import ADDRESS, EMAIL, NAME, Place, Token, TokenLine

Inputs = dict[str, NDArray[Any]]

LOOKS = 32  # the commonest looks of line that the network tells apart
_HIDDEN = {NAME, EMAIL, ADDRESS}
_NOWHERE = Place(0.0, 0.0, 0.0)


def features(lines: Sequence[TokenLine], lexicon: Lexicon) -> Inputs:
    tokens = [token for line in lines for token in line.tokens]
    texts = {text: number for number, text in enumerate(dict.fromkeys(token.text for token in tokens))}
    words = [lexicon.word(text) for text in texts]
    styles = _styles(tokens)
    lengths = np.array([len(line.tokens) for line in lines])
    ends = lengths.cumsum()
    style_numbers = {style: number for number, style in enumerate(styles)}
    style_of = np.array([style_numbers[token.style] for token in tokens])
    style_rows = np.array(list(styles.values()), np.float32)[style_of]
    looks = [_look(line) for line in lines]
    numbers = {look: number for number, (look, _) in enumerate(Counter(looks).most_common(LOOKS - 1))}
    return {
        "words": np.stack([word.vector for word in words]),
        "spellings": np.array([word.spellings for word in words]),
        "word_of": np.array([texts[token.text] for token in tokens]),
        "tokens": np.hstack([style_rows, _spacing(tokens, style_of, ends)]),
        "line_of": np.arange(len(lines)).repeat(lengths),
        "lines": np.array(list(_lines(lines, looks)), np.float32).clip(-3, 3),
        "firsts": ends - lengths,
        "lasts": ends - 1,
        "looks": np.eye(LOOKS, dtype=np.float32)[[numbers.get(look, -1) for look in looks]],
    }


def _styles(tokens: Sequence[Token]) -> dict[Style, list[float]]:
    """Each style is described against the body's, since a size or a colour means nothing alone."""
    counts = Counter(token.style for token in tokens)
    body = counts.most_common(1)[0][0]
    largest = max(style.size for style in counts)

    def describe(style: Style) -> list[float]:
        ratio = log2(max(style.size, 1) / max(body.size, 1))
        return [
            max(min(2 * ratio, 3), -2),
            ratio > 0.05,
            ratio < -0.05,
            ratio > 0.05 and style.size > 0.95 * largest,
            style.bold,
            style.italic,
            style.color != body.color,
            style.font != body.font,
            counts[style] / len(tokens),
        ]

    return {style: describe(style) for style in counts}


def _spacing(tokens: Sequence[Token], style_of: NDArray[Any], ends: NDArray[Any]) -> NDArray[np.float32]:
    gaps = np.array([token.gap for token in tokens])
    first = np.zeros(len(tokens), bool)
    first[ends[:-1]] = first[0] = True
    before = np.stack(
        [first, gaps == 0, gaps > 0.6, gaps.clip(0, 2), style_of != np.roll(style_of, 1)], axis=1
    )
    linked = np.array([[token.linked] for token in tokens])
    return np.hstack([before, np.roll(before, -1, axis=0), linked], dtype=np.float32)


def _look(line: TokenLine) -> Hashable:
    """Lines that look alike tend to play one role throughout a resume."""
    first, flags = line.tokens[0], line.line
    style = first.style
    capitals = first.text.isupper() and len(first.text) > 3
    return round(style.size), style[1:], capitals, flags.beside, flags.bullet, flags.wrapped, flags.ruled


def _lines(lines: Sequence[TokenLine], looks: Sequence[Hashable]) -> Iterator[list[float]]:
    # How far a line reaches would give away the length of the name in it.
    places = [None if any(token.text in _HIDDEN for token in line.tokens) else line.place for line in lines]
    margins: defaultdict[int, float] = defaultdict(float)
    for column, place in zip((own.line.column for own in lines), places, strict=True):
        margins[column] = max(margins[column], (place or _NOWHERE).right)
    for index, (before, current) in enumerate(pairwise([lines[0], *lines])):
        line, size = current.line, max(current.tokens[0].style.size, 1)
        after = lines[min(index + 1, len(lines) - 1)].line
        place, above = places[index], places[max(index - 1, 0)]
        left, right, top = place or _NOWHERE
        shift = left - above.left if place and above else 0.0
        room = margins[line.column] - right if place else 1.0
        yield [
            line.beside,
            line.wrapped,
            line.bullet,
            line.ruled,
            line.furniture,
            after.beside,
            after.wrapped,
            after.bullet,
            log1p(max(line.gap, 0) / size),
            log1p(max(after.gap, 0) / size),
            log1p(max(line.indent, 0) / 30) if place or not current.place else 0.0,
            line.column != before.line.column,
            line.page != before.line.page,
            (line.page or 1) > 1,
            looks[index] == looks[max(index - 1, 0)],
            log1p(len(current.tokens)) / 2,
            2 / (index + 1),
            index / len(lines),
            place is not None,
            2 * left,
            2 * (right - left),
            top,
            5 * shift,
            shift > 0.005,
            shift < -0.005,
            room < 0.04,
            room < 0.12,
        ]
