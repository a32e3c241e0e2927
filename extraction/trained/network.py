"""Runs the networks on lines of tokens."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime

from extraction.trained.features import Inputs, features
from extraction.trained.lexicon import Floats, Lexicon
from extraction.trained.tokens import TokenLine

_MOST_TOKENS = 8000  # read at once: a dozen pages. This bounds the memory that a long CV takes.


class Chances(NamedTuple):
    """A row for each token or line, and a column for each answer in `extraction.trained.tags`."""

    tags: Floats
    openings: Floats
    topics: Floats
    headings: Floats


class Networks:
    """Several networks, each trained on other resumes. Their mean errs less than any one."""

    def __init__(self, paths: Sequence[Path], lexicon: Lexicon) -> None:
        options = onnxruntime.SessionOptions()
        # One thread gives the same sums every time, and leaves the process safe to fork.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        self._sessions = [
            onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"]) for path in paths
        ]
        self._lexicon = lexicon

    def __call__(self, lines: Sequence[TokenLine]) -> Chances:
        answers = [self._mean(features(part, self._lexicon)) for part in _parts(lines)]
        return Chances(*map(np.concatenate, zip(*answers, strict=True)))

    def _mean(self, inputs: Inputs) -> list[Floats]:
        answers = (session.run(None, inputs) for session in self._sessions)
        return [np.exp(same).mean(axis=0) for same in zip(*answers, strict=True)]


def _parts(lines: Sequence[TokenLine]) -> Iterator[Sequence[TokenLine]]:
    first = tokens = 0
    for index, line in enumerate(lines):
        tokens += len(line.tokens)
        if tokens > _MOST_TOKENS:
            yield lines[first:index]
            first, tokens = index, len(line.tokens)
    yield lines[first:]
