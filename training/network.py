"""The network: convolutions over the tokens, recurrent layers over the lines, and convolutions again."""

from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu, pad

from extraction.trained.features import Inputs
from extraction.trained.lexicon import BUCKETS
from extraction.trained.tags import TAGS, TOPICS, Opening

WIDTH = 128
_SPELLING = 32
_DROPOUT = 0.15


class Convolution(nn.Module):
    """Each token looks at its neighbours at one distance."""

    def __init__(self, distance: int) -> None:
        super().__init__()
        self.distance = distance
        self.norm = nn.LayerNorm(WIDTH)
        self.linear = nn.Linear(3 * WIDTH, WIDTH)

    def forward(self, tokens: Tensor) -> Tensor:
        step = self.distance
        padded = pad(self.norm(tokens), (0, 0, step, step))
        # One matrix product is quicker on a processor than a convolution whose length keeps changing.
        window = torch.cat([padded[: -2 * step], padded[step:-step], padded[2 * step :]], dim=1)
        return tokens + thinned(gelu(self.linear(window)), self.training)


class Context(nn.Module):
    """Each line learns of the lines before and after it, and of those that look like it."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.recurrent = nn.LSTM(2 * WIDTH, 96, bidirectional=True)
        self.linear = nn.Linear(2 * 96, WIDTH)

    def forward(self, lines: Tensor, looks: Tensor) -> Tensor:
        own = self.norm(lines)
        alike = looks @ (looks.T @ own / looks.sum(dim=0).clamp(min=1)[:, None])
        context = self.recurrent(dropout(torch.cat([own, alike], dim=1), _DROPOUT, self.training)[:, None])[0]
        return lines + dropout(self.linear(context[:, 0]), _DROPOUT, self.training)


class Network(nn.Module):
    def __init__(self, example: Inputs) -> None:
        super().__init__()
        self.spellings = nn.Embedding(BUCKETS, _SPELLING)
        nn.init.normal_(self.spellings.weight, std=0.05)
        self.word = nn.Linear(example["words"].shape[1] + _SPELLING, WIDTH)
        self.token = nn.Linear(example["tokens"].shape[1], WIDTH)
        self.line = nn.Linear(example["lines"].shape[1], WIDTH)
        self.before = nn.Sequential(Convolution(1), Convolution(2), nn.LayerNorm(WIDTH))
        self.summary = nn.Linear(4 * WIDTH, WIDTH)
        self.contexts = nn.ModuleList([Context(), Context()])
        self.line_norm = nn.LayerNorm(WIDTH)
        self.back = nn.Linear(WIDTH, WIDTH)
        self.after = nn.Sequential(*map(Convolution, (1, 3, 6, 1)), nn.LayerNorm(WIDTH))
        self.token_answers = nn.Linear(WIDTH, TAGS + len(Opening))
        self.line_answers = nn.Linear(WIDTH, len(TOPICS) + 2)

    def forward(
        self,
        words: Tensor,
        spellings: Tensor,
        word_of: Tensor,
        tokens: Tensor,
        line_of: Tensor,
        lines: Tensor,
        firsts: Tensor,
        lasts: Tensor,
        looks: Tensor,
    ) -> tuple[Tensor, ...]:
        """Logarithms of the chances of each token's tag and opening, and of each line's topic and heading."""
        spelt = self.spellings(spellings)
        if self.training:
            # Words of other people's resumes have no learnt spelling, so the rest must do without one.
            spelt = spelt * (torch.rand(*spellings.shape, 1) > 0.3) / 0.7
        meaning = self.word(thinned(torch.cat([words, spelt.sum(dim=1)], dim=1), self.training))
        layout = self.line(lines)
        hidden = self.before(meaning[word_of] + self.token(tokens) + layout[line_of])

        sums = pad(hidden.cumsum(dim=0), (0, 0, 1, 0))
        means = (sums[lasts + 1] - sums[firsts]) / (lasts + 1 - firsts)[:, None]
        context = self.summary(torch.cat([means, hidden[firsts], hidden[lasts], gelu(layout)], dim=1))
        for layer in self.contexts:
            context = layer(context, looks)
        context = self.line_norm(context)

        of_tokens = self.token_answers(self.after(hidden + self.back(context)[line_of]))
        of_lines = self.line_answers(context)
        answers = (of_tokens[:, :TAGS], of_tokens[:, TAGS:], of_lines[:, :-2], of_lines[:, -2:])
        return tuple(answer.log_softmax(dim=1) for answer in answers)


def thinned(rows: Tensor, training: bool) -> Tensor:
    """Dropout from a few random rows, since drawing a number for every cell costs more than the layer."""
    if not training:
        return rows
    masks = (torch.rand(32, rows.shape[1]) > _DROPOUT) / (1 - _DROPOUT)
    return rows * masks[torch.randint(32, (rows.shape[0],))]


def export(network: Network, example: Inputs, path: Path) -> None:
    torch.onnx.export(
        network.eval(),
        tuple(map(torch.from_numpy, example.values())),
        path,
        input_names=list(example),
        output_names=["tags", "openings", "topics", "headings"],
        dynamic_axes={name: {0: f"{name}_rows"} for name in example},
        dynamo=False,
    )
    onnx.save(_halved(onnx.load(path)), path)


def _halved(model: onnx.ModelProto) -> onnx.ModelProto:
    """Weights are stored in 16 bits, and widened again as they load."""
    for weights in model.graph.initializer:
        if weights.data_type == onnx.TensorProto.FLOAT:
            name, half = weights.name, onnx.numpy_helper.to_array(weights).astype(np.float16)
            weights.CopyFrom(onnx.numpy_helper.from_array(half, f"{name}.half"))
            cast = onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    return model
