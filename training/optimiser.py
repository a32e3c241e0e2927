"""Muon for the layers' matrices and AdamW for the rest, which needs far fewer steps than AdamW alone."""

from collections.abc import Iterable

import torch
from torch import Tensor

from training.network import Network

_MOMENTUM, _DECAY = 0.9, 0.05
# The published coefficients and scale of the method (Jordan and others, 2024; Liu and others, 2025).
_NEWTON_SCHULZ, _ROUNDS, _SCALE = (3.4445, -4.7750, 2.0315), 4, 0.2


class Optimiser:
    """PyTorch's own Muon computes in bfloat16, which most processors only emulate."""

    def __init__(self, network: Network) -> None:
        def is_layer(name: str, weights: Tensor) -> bool:
            return weights.ndim == 2 and not name.startswith(("spellings", "token", "line.", "line_"))

        self._matrices = {
            w: torch.zeros_like(w) for name, w in network.named_parameters() if is_layer(name, w)
        }
        rest: Iterable[Tensor] = (w for name, w in network.named_parameters() if not is_layer(name, w))
        self._adam = torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=_DECAY, fused=True)

    def step(self, rate: float) -> None:
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        with torch.no_grad():
            for weights, momentum in self._matrices.items():
                assert weights.grad is not None
                momentum.lerp_(weights.grad, 1 - _MOMENTUM)
                update = _orthogonal(weights.grad.lerp(momentum, _MOMENTUM))
                weights.mul_(1 - rate * _DECAY).sub_(update, alpha=rate * _SCALE * max(weights.shape) ** 0.5)


def _orthogonal(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    first, second, third = _NEWTON_SCHULZ
    matrix = matrix / (matrix.square().sum().sqrt() + 1e-7)
    for _ in range(_ROUNDS):
        square = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, torch.addmm(square, square, square, beta=second, alpha=third), matrix, beta=first
        )
    return matrix
