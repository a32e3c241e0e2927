"""Makes the reader's lexicon: pretrained word vectors, cut down, and the words of the public lists."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open

from extraction.trained.lexicon import LEVELS, WORD_START, word_key
from extraction.trained.tokens import cut
from extraction.values import UNSPACED
from training.lists import Lists

# Each table's encoder, its revision, and how many of its 384 dimensions are kept.
_ENCODERS = {
    "multilingual": (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        80,
    ),
    "english": ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 96),
}
# Pieces that a token of ours can hold: Latin, Cyrillic or Hangul letters, one other character, or zeros.
_USEFUL = re.compile(rf"{WORD_START}?[a-zß-ɏа-џ가-힣]+|[{UNSPACED}]|{WORD_START}(0+|[^\w\s])")


def make_lexicon(lists: Lists, folder: Path) -> None:
    for name, (encoder, revision, width) in _ENCODERS.items():
        rows = defaultdict(list)
        for row, piece in enumerate(_pieces(encoder, revision)):
            if _USEFUL.fullmatch(piece.lower()):
                rows[piece.lower()].append(row)
        with safe_open(hf_hub_download(encoder, "model.safetensors", revision=revision), "np") as weights:
            table = weights.get_tensor("embeddings.word_embeddings.weight")
        vectors = np.stack([table[same].mean(axis=0) for same in rows.values()])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        vectors -= vectors.mean(axis=0)
        vectors = vectors @ np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -width:]
        levels = (vectors / vectors.std(axis=0) * LEVELS / 4).round().clip(-LEVELS, LEVELS)
        np.save(folder / f"{name}.npy", levels.astype(np.int8))
        (folder / f"{name}.txt").write_text("\n".join(rows), encoding="utf-8")
    _save_listed_words(lists, folder)


def _pieces(encoder: str, revision: str) -> Iterator[str]:
    """In the order of the encoder's table, each marked in the same way where it starts a word."""
    path = Path(hf_hub_download(encoder, "tokenizer.json", revision=revision))
    vocabulary = json.loads(path.read_text(encoding="utf-8"))["model"]["vocab"]
    if isinstance(vocabulary, list):
        yield from (piece for piece, _ in vocabulary)
    else:
        for piece in sorted(vocabulary, key=vocabulary.get):
            yield piece[2:] if piece.startswith("##") else WORD_START + piece


def _save_listed_words(lists: Lists, folder: Path) -> None:
    """For each word, the logarithm of how often it stands in each list."""
    titles, names, companies = (
        {*chain(*by_language.values())} for by_language in (lists.titles, lists.names, lists.companies)
    )
    columns = [
        titles,
        [title.split()[-1] for title in {*lists.titles["en"]} if title.strip()],
        names,
        companies,
        lists.schools,
        lists.towns,
        [town for town in lists.towns if town.isalpha()],
        lists.regions,
        lists.skills,
        lists.languages,
        lists.months,
    ]
    counts = [Counter(word_key(w.lower()) for item in column for w, _, _ in cut(item)) for column in columns]
    keys = sorted({*chain(*counts)})
    np.save(folder / "listed-words.npy", np.array(keys, np.uint32))
    table = [[(4 * count[key]).bit_length() for count in counts] for key in keys]
    np.save(folder / "listed-counts.npy", np.array(table, np.uint8))
