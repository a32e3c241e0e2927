"""The training loop."""

from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from tqdm import trange

from extraction.trained.features import Inputs, features
from extraction.trained.lexicon import Lexicon
from extraction.trained.tags import NO_FACT, TAGS, TOPICS, Part, tag
from extraction.trained.tokens import TokenLine
from training.examples import Example
from training.network import Network
from training.optimiser import Optimiser

_BATCH = 6  # resumes
_WARM_UP = 30  # steps
_IGNORED = -100
_TYPICAL_TOKENS = 300


class Targets(NamedTuple):
    tags: NDArray[np.bool]  # for each token, those that are right
    openings: list[int]
    topics: NDArray[np.bool]
    headings: list[int]


def inputs_of(example: Example, lexicon: Lexicon) -> Inputs:
    lines = [TokenLine(line.line, [token for token, _ in line.tokens], line.place) for line in example.lines]
    return features(lines, lexicon)


def fit(network: Network, draw: Callable[[], Example], lexicon: Lexicon, *, steps: int, rate: float) -> None:
    optimiser = Optimiser(network)
    network.train()
    for step in (progress := trange(steps, mininterval=10)):
        losses = []
        for _ in range(_BATCH):
            loss = _loss(network, draw(), lexicon)
            loss.backward()
            losses.append(loss.item())
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step(rate * min((step + 1) / _WARM_UP, 1.25 * (1 - step / steps), 1))
        network.zero_grad()
        progress.set_postfix(loss=sum(losses) / _BATCH, refresh=False)


def _loss(network: Network, example: Example, lexicon: Lexicon) -> Tensor:
    tags, openings, topics, headings = network(*map(torch.from_numpy, inputs_of(example, lexicon).values()))
    targets = _targets(example)
    of_tokens = _outside(tags, targets.tags) + _missed(openings, targets.openings)
    of_lines = _outside(topics, targets.topics) + _missed(headings, targets.headings)
    return (of_tokens + of_lines) / _TYPICAL_TOKENS


def _outside(answers: Tensor, right: NDArray[np.bool]) -> Tensor:
    """Where several answers are right, the network may share its chances among them as it likes."""
    return -answers.masked_fill(torch.from_numpy(~right), -1e4).logsumexp(dim=1).sum()


def _missed(answers: Tensor, right: list[int]) -> Tensor:
    return torch.nn.functional.nll_loss(answers, torch.tensor(right), ignore_index=_IGNORED, reduction="sum")


def _targets(example: Example) -> Targets:
    marks = [mark for line in example.lines for _, mark in line.tokens]
    tags, openings = np.zeros((len(marks), TAGS), bool), [_IGNORED] * len(marks)
    end = 0
    for mark, same in groupby(marks):
        start, end = end, end + len(list(same))
        if mark is None or mark.optional:
            kinds = [mark.kind] if mark else example.unlabelled
            tags[start:end, [NO_FACT, *(tag(kind, part) for kind in kinds for part in Part)]] = True
        else:
            inside = [Part.INSIDE] * (end - start - 2)
            parts = [Part.FIRST, *inside, Part.LAST] if end - start > 1 else [Part.WHOLE]
            tags[range(start, end), [tag(mark.kind, part) for part in parts]] = True
        if mark and mark.entry:
            openings[start] = mark.opening
    topics = [[topic in line.topics or not line.topics for topic in TOPICS] for line in example.lines]
    headings = [int(line.heading) if line.topics else _IGNORED for line in example.lines]
    return Targets(tags, openings, np.array(topics), headings)
