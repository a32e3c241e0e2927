"""What the encoder makes of one resume, as bytes to store: a vector for each passage and for each word."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from extraction.questions.encoder import WIDTH, Encoder, Matrix, unit
from extraction.questions.matching.words import split_words, telling
from extraction.questions.passages import Passage

# Each number is kept in four bits, as the nearest of these multiples of its row's root mean square.
_SIZES = np.array([0.14, 0.42, 0.74, 1.12, 1.65, 2.45, 3.9, 6.5], np.float32)
_LEVELS = np.concatenate([-_SIZES[::-1], _SIZES])
_PAIRS = _LEVELS[np.stack(np.divmod(np.arange(256), 16), axis=1)]  # what each byte stands for


@dataclass(frozen=True, slots=True)
class Vectors:
    passages: Matrix
    words: Matrix
    rows: dict[str, int]  # of `words`


def vectors_of(passages: Sequence[Passage], encoder: Encoder) -> bytes:
    """About a second of one core for a resume of two pages."""
    texts = [passage.text for passage in passages]
    words = sorted({word.lower() for text in texts for word in split_words(text) if telling(word)})
    # The encoder tells case apart, and knows little of text in capitals.
    texts = [text.capitalize() if text.isupper() else text for text in texts]
    rows = encoder.encode([*texts, *words])
    steps = np.digitize(rows * WIDTH**0.5, (_LEVELS[1:] + _LEVELS[:-1]) / 2).astype(np.uint8)
    return " ".join(words).encode() + b"\n" + bytes((steps[:, ::2] << 4 | steps[:, 1::2]).tobytes())


def read_vectors(data: bytes) -> Vectors:
    head, _, body = bytes(data).partition(b"\n")
    words = head.decode().split()
    rows = unit(_PAIRS.take(np.frombuffer(body, np.uint8), axis=0).reshape(-1, WIDTH))
    first_word = len(rows) - len(words)
    return Vectors(rows[:first_word], rows[first_word:], {word: row for row, word in enumerate(words)})
