"""What the networks know of a word alone: its meaning, its spelling, and the lists that it is in."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

TABLES = ("multilingual", "english")
WORD_START = "▁"
LEVELS = 31  # the tables hold whole numbers from -LEVELS to LEVELS, which cover four standard deviations
BUCKETS = 2**13  # rows of the table that the network learns for spellings
_LONGEST_PIECE = 20


class Word(NamedTuple):
    vector: Floats
    spellings: tuple[int, ...]  # buckets of the word, its start, its end and its shape


class Pieces:
    """Pretrained vectors for words and parts of words."""

    def __init__(self, folder: Path, name: str) -> None:
        pieces = (folder / f"{name}.txt").read_text(encoding="utf-8").split("\n")
        self._rows = dict(zip(pieces, range(len(pieces)), strict=True))
        self._table = np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))

    def vector(self, word: str) -> Floats:
        """The mean of the longest pieces that spell the word, and how few they are."""
        rows, rest = [], WORD_START + word[: 2 * _LONGEST_PIECE]
        while rest:
            lengths = range(min(len(rest), _LONGEST_PIECE), 0, -1)
            length = next((n for n in lengths if rest[:n] in self._rows), 0)
            if length:
                rows.append(self._rows[rest[:length]])
            rest = rest[length or 1 :]
        vector = np.zeros(self._table.shape[1] + 1, np.float32)
        if rows:
            vector[:-1] = self._table[rows].sum(axis=0) * (4 / LEVELS / len(rows))
            vector[-1] = 2 / len(rows)
        return vector


class Lexicon:
    def __init__(self, folder: Path) -> None:
        self._pieces = [Pieces(folder, name) for name in TABLES]
        self._listed = np.load(folder / "listed-words.npy")
        self._counts = np.asarray(np.load(folder / "listed-counts.npy", mmap_mode="r"))
        # Bounded, or a worker would keep every word of every resume.
        self.word = lru_cache(maxsize=20_000)(self._word)

    def _word(self, text: str) -> Word:
        folded = text.lower()
        plain = "0" * min(len(text), 5) if text.isdigit() else folded
        key = np.uint32(word_key(folded))
        row = min(int(self._listed.searchsorted(key)), len(self._listed) - 1)
        counts = self._counts[row] * np.float32((self._listed[row] == key) / 4)
        parts = [*(pieces.vector(plain) for pieces in self._pieces), counts, _form(text)]
        spellings = (plain, f"^{plain[:3]}", f"{plain[-3:]}$", f"~{_shape(text)}")
        return Word(np.concatenate(parts, dtype=np.float32), tuple(word_key(s) % BUCKETS for s in spellings))


def word_key(word: str) -> int:
    return crc32(word.encode())


def _shape(text: str) -> str:
    return "".join(
        "0" if c.isdigit() else "X" if c.isupper() else "x" if c.isalpha() else c for c in text[:4]
    )


def _form(text: str) -> list[float]:
    number = int(text) if text.isdecimal() and len(text) <= 4 else -1
    return [
        text.isupper(),
        text[0].isupper(),
        text.islower(),
        text.isdigit(),
        not text.isalnum(),
        min(len(text), 12) / 6,
        1940 <= number < 2050,
        1 <= number <= 12,
    ]
