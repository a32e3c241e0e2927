"""What each network learns from, and for how long."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch

from extraction.trained.lexicon import Lexicon
from training.examples import Example
from training.fitting import fit, inputs_of
from training.lists import Lists
from training.network import Network, export
from training.typesetting import typeset
from training.variation import Variation
from training.written import Written

_RATE = 0.01
_REAL = 0.5  # the share of real resumes, where there are any
_GENERATED = 0.08  # of the rest. The generator has few words, but its files are real files.
_NAME_HIDDEN = 0.6  # as it is when the reader looks for everything else


@dataclass(frozen=True, slots=True)
class Trainer:
    written: Sequence[Written]
    generated: Sequence[Example]
    lists: Lists
    lexicon: Lexicon

    def train(
        self, path: Path, real: Sequence[Example], *, seed: int, steps: int, start: Path | None
    ) -> None:
        """Writes the network to `path`, and its state beside it for another to `start` from."""
        random = Random(seed)
        torch.manual_seed(seed)
        torch.set_num_threads(1)  # more gain little at this size, and would change the sums
        torch.set_flush_denormal(True)
        variation = Variation([*real, *(typeset(one, random) for one in self.written)], self.lists, random)

        def draw() -> Example:
            if real and random.random() < _REAL:
                example = random.choice(real)
            elif self.generated and random.random() < _GENERATED:
                example = random.choice(self.generated)
            else:
                example = typeset(random.choice(self.written), random)
            return variation.vary(example, hide_name=random.random() < _NAME_HIDDEN)

        inputs = inputs_of(draw(), self.lexicon)
        network = Network(inputs)
        if start:
            network.load_state_dict(torch.load(start.with_suffix(".pt")))
        fit(network, draw, self.lexicon, steps=steps, rate=_RATE)
        torch.save(network.state_dict(), path.with_suffix(".pt"))
        export(network, inputs, path)
