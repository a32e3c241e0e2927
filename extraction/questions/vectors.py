"""What the encoder makes of one resume, as bytes to store: a vector for each passage and for each word."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from extraction.questions.encoder import WIDTH, Encoder, Matrix, unit
from extraction.questions.matching.words import split_words, telling
from extraction.questions.passages import Passage

# Each number is kept in four bits, which moves a cosine by less than 0.01. This many standard deviations
# of a row span the sixteen steps.
_RANGE = 5.4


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
    rows = np.concatenate([encoder.encode(texts), encoder.encode_words(words)])
    steps = np.clip(np.floor(rows * WIDTH**0.5 * 16 / _RANGE + 8), 0, 15).astype(np.uint8)
    return " ".join(words).encode() + b"\n" + (steps[:, ::2] << 4 | steps[:, 1::2]).tobytes()


def read_vectors(data: bytes) -> Vectors:
    head, _, body = bytes(data).partition(b"\n")
    words = head.decode().split()
    pairs = np.frombuffer(body, np.uint8)
    rows = unit(np.stack([pairs >> 4, pairs & 15], axis=1).reshape(-1, WIDTH).astype(np.float32) - 7.5)
    first_word = len(rows) - len(words)
    return Vectors(rows[:first_word], rows[first_word:], {word: row for row, word in enumerate(words)})
