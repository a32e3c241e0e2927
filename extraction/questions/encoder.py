"""A pretrained multilingual sentence encoder, run with NumPy. It is a small BERT with mean pooling."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

NAME = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
FILES = ("config.json", "sentencepiece.bpe.model", "model.safetensors")
WIDTH = 384
_LONGEST = 128  # tokens, as in its training
_FIRST, _LAST, _UNKNOWN = 0, 2, 3
_BATCH = 256  # tokens; the widest layer of this many stays in the processor's cache
_REMEMBERED = 30_000  # texts, at 1.5 kB each
_FETCH = "Run `verbatim fetch_encoder`, or set VERBATIM_ENCODER_DIR to a folder with a copy."
WITHOUT = "Questions are answered from words and aliases alone, and miss more of what is said in other words."

Matrix = NDArray[np.float32]


class EncoderMissing(Exception):
    """The message says what is missing, what works less well, and what to do."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} {WITHOUT} {_FETCH}")


class Encoder:
    def __init__(self, folder: Path) -> None:
        from safetensors import safe_open
        from sentencepiece import SentencePieceProcessor

        self._config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        if (self._config["model_type"], self._config["hidden_size"]) != ("bert", WIDTH):
            raise ValueError("it is another model")
        self._pieces = SentencePieceProcessor(model_file=str(folder / "sentencepiece.bpe.model"))
        # Four fifths of the file are the table of tokens, of which a resume needs a few rows.
        self._file = cast(Any, safe_open(folder / "model.safetensors", framework="numpy"))
        self._tokens = self._file.get_slice("embeddings.word_embeddings.weight")
        names = [name for name in self._file.keys() if "word_embeddings" not in name]  # noqa: SIM118
        self._weights: dict[str, Matrix] = {name: self._file.get_tensor(name) for name in names}
        self._known: dict[str, Matrix] = {}

    def encode(self, texts: Sequence[str]) -> Matrix:
        """A row of unit length for each text. Most words of a resume were met before, and are remembered."""
        known = self._known if len(self._known) < _REMEMBERED else {}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        known.update(zip(new, self._encode(new), strict=True))
        self._known = known
        return np.array([known[text] for text in texts], np.float32).reshape(-1, WIDTH)

    def _encode(self, texts: Sequence[str]) -> Matrix:
        ids = [self._ids(text) for text in texts]
        vectors = np.zeros((len(texts), WIDTH), np.float32)
        for batch in _batches(ids):
            lengths = [len(ids[index]) for index in batch]
            states = self._states([ids[index] for index in batch])
            vectors[batch] = np.add.reduceat(states, np.cumsum([0, *lengths[:-1]]))
        return unit(vectors)

    def _ids(self, text: str) -> list[int]:
        """The model numbers its pieces one higher than SentencePiece does, after its own special tokens."""
        pieces = self._pieces.encode(text)[: _LONGEST - 2]
        return [_FIRST, *(piece + 1 if piece else _UNKNOWN for piece in pieces), _LAST]

    def _states(self, texts: list[list[int]]) -> Matrix:
        """The tokens of all the texts in one matrix, so that nothing is spent on padding."""
        lengths = [len(ids) for ids in texts]
        states = np.concatenate([self._tokens[token : token + 1] for ids in texts for token in ids])
        positions = np.concatenate([np.arange(length) for length in lengths])
        states += self._weights["embeddings.position_embeddings.weight"][positions]
        states += self._weights["embeddings.token_type_embeddings.weight"][0]
        states = self._normalised(states, "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._attention(states, lengths, f"{layer}.attention.self")
            states += self._linear(attended, f"{layer}.attention.output.dense")
            states = self._normalised(states, f"{layer}.attention.output")
            inner = _gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states += self._linear(inner, f"{layer}.output.dense")
            states = self._normalised(states, f"{layer}.output")
        return states

    def _attention(self, states: Matrix, lengths: list[int], name: str) -> Matrix:
        heads = self._config["num_attention_heads"]
        projected = [self._linear(states, f"{name}.{part}") for part in ("query", "key", "value")]
        attended, start = np.empty_like(states), 0
        for length, equals in groupby(lengths):
            rows = slice(start, start := start + length * len(list(equals)))
            shape = (-1, length, heads, WIDTH // heads)
            query, key, value = (each[rows].reshape(shape).swapaxes(1, 2) for each in projected)
            scores = query @ key.swapaxes(2, 3) * (WIDTH // heads) ** -0.5
            shares = np.exp(scores - scores.max(axis=3, keepdims=True))
            shares /= shares.sum(axis=3, keepdims=True)
            attended[rows] = (shares @ value).swapaxes(1, 2).reshape(-1, WIDTH)
        return attended

    def _linear(self, states: Matrix, name: str) -> Matrix:
        result = states @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _normalised(self, states: Matrix, name: str) -> Matrix:
        states -= states.mean(axis=1, keepdims=True)
        states /= np.sqrt((states * states).mean(axis=1, keepdims=True) + self._config["layer_norm_eps"])
        states *= self._weights[f"{name}.LayerNorm.weight"]
        states += self._weights[f"{name}.LayerNorm.bias"]
        return states


def _batches(ids: list[list[int]]) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(ids)), key=lambda index: len(ids[index])):
        batch.append(index)
        if len(batch) * len(ids[index]) >= _BATCH:
            yield batch
            batch = []
    if batch:
        yield batch


def _gelu(x: Matrix) -> Matrix:
    """Hendrycks and Gimpel's approximation, since NumPy has no error function."""
    y = x * x
    y *= 0.044715 * 0.7978845608
    y += 0.7978845608
    y *= x
    np.tanh(y, out=y)
    y += 1
    y *= x
    y *= 0.5
    return y


def unit(vectors: Matrix) -> Matrix:
    result: Matrix = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return result


def fetch_encoder() -> Path:
    """Download it into Hugging Face's cache, with progress."""
    from huggingface_hub import snapshot_download

    return Path(snapshot_download(NAME, revision=REVISION, allow_patterns=list(FILES)))


def encoder_folder(folder: Path | None = None) -> Path:
    """The named folder, or else the copy that was fetched. Loads nothing, and never uses the network."""
    if folder is None:
        from huggingface_hub import try_to_load_from_cache

        found = [try_to_load_from_cache(NAME, file, revision=REVISION) for file in FILES]
        if not all(isinstance(path, str) for path in found):
            raise EncoderMissing("The encoder has not been fetched.")
        return Path(str(found[0])).parent
    if missing := [file for file in FILES if not (folder / file).is_file()]:
        raise EncoderMissing(f"The encoder's folder {folder} has no {missing[0]}.")
    return folder


def encoder_or_none(folder: Path | None = None) -> Encoder | None:
    try:
        return load_encoder(folder)
    except EncoderMissing:
        return None


@cache
def load_encoder(folder: Path | None = None) -> Encoder:
    """Raises `EncoderMissing`, which is not remembered: a later call finds what was fetched meanwhile."""
    from safetensors import SafetensorError

    folder = encoder_folder(folder)
    try:
        return Encoder(folder)
    except (OSError, RuntimeError, ValueError, KeyError, SafetensorError) as error:
        raise EncoderMissing(f"The encoder in {folder} cannot be loaded: {error}.") from error
