"""The training loop."""

from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

import torch
from torch import Tensor
from torch.optim.lr_scheduler import LambdaLR
from tqdm import trange

from extraction.trained.features import Inputs, features
from extraction.trained.lexicon import Lexicon
from extraction.trained.tags import NO_FACT, TAGS, TOPICS, Part, tag
from extraction.trained.tokens import TokenLine
from training.examples import Example
from training.network import Network

_BATCH = 3  # resumes
_WARM_UP = 100  # steps
_IGNORED = -100
_TYPICAL_TOKENS, _TYPICAL_LINES = 300, 100  # they weigh the losses against each other


class Targets(NamedTuple):
    tags: list[int]
    openings: list[int]
    topics: Tensor  # for each line, the topics that are right
    headings: list[int]


def inputs_of(example: Example, lexicon: Lexicon) -> Inputs:
    lines = [TokenLine(line.line, [token for token, _ in line.tokens], line.place) for line in example.lines]
    return features(lines, lexicon)


def fit(network: Network, draw: Callable[[], Example], lexicon: Lexicon, *, steps: int, rate: float) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), rate, (0.9, 0.98), weight_decay=0.05, fused=True)
    schedule = LambdaLR(optimiser, lambda step: min((step + 1) / _WARM_UP, 1.5 * (1 - step / steps), 1))
    network.train()
    for _ in (progress := trange(steps, mininterval=10)):
        for example in (draw() for _ in range(_BATCH)):
            loss = _loss(network, example, lexicon)
            loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        progress.set_postfix(loss=loss.item(), refresh=False)


def _loss(network: Network, example: Example, lexicon: Lexicon) -> Tensor:
    tags, openings, topics, headings = network(*map(torch.from_numpy, inputs_of(example, lexicon).values()))
    targets = _targets(example)
    if example.unlabelled:
        # An unmarked token may be of any kind that the labels are silent on.
        unmarked = [NO_FACT, *(tag(kind, part) for kind in sorted(example.unlabelled) for part in Part)]
        tags = torch.cat([tags[:, : TAGS - 1], tags[:, unmarked].logsumexp(dim=1, keepdim=True)], dim=1)
    of_tokens = _missed(tags, targets.tags) + _missed(openings, targets.openings)
    wrong_topics = -topics.masked_fill(~targets.topics, -1e4).logsumexp(dim=1).sum()
    return of_tokens / _TYPICAL_TOKENS + (wrong_topics / 3 + _missed(headings, targets.headings) / 3) / _TYPICAL_LINES


def _missed(answers: Tensor, right: list[int]) -> Tensor:
    return torch.nn.functional.nll_loss(answers, torch.tensor(right), ignore_index=_IGNORED, reduction="sum")


def _targets(example: Example) -> Targets:
    tags: list[int] = []
    openings: list[int] = []
    for mark, same in groupby(mark for line in example.lines for _, mark in line.tokens):
        length = len(list(same))
        if mark is None or mark.optional:
            tags += [_IGNORED if mark else NO_FACT] * length
        else:
            parts = [Part.FIRST, *[Part.INSIDE] * (length - 2), Part.LAST] if length > 1 else [Part.WHOLE]
            tags += [tag(mark.kind, part) for part in parts]
        openings += [mark.opening if mark and mark.entry else _IGNORED, *[_IGNORED] * (length - 1)]
    topics = [[topic in line.topics or not line.topics for topic in TOPICS] for line in example.lines]
    headings = [int(line.heading) if line.topics else _IGNORED for line in example.lines]
    return Targets(tags, openings, torch.tensor(topics), headings)
