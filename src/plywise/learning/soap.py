"""SOAP, from Vyas and others (2024): Adam along the principal axes of a matrix's gradients.

A board's cells are far from independent, and plain Adam crawls along their rarer combinations.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM, SQUARES_MOMENTUM, COVARIANCE_MOMENTUM = 0.9, 0.99, 0.95
STEPS_TO_A_COVARIANCE, STEPS_TO_NEW_AXES = 4, 256
LONGEST_SIDE = 1100
"""A longer one keeps its own axes, since turning them would cost more than it gains."""
FLOOR = 1e-4
"""Of the mean gradient, so that an axis with nothing but rounding on it stays still."""

State = dict[str, Tensor]


class Soap(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], weight_decay: float) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for matrix in group["params"]:
            if matrix.grad is not None:
                state = self.state[matrix] = self.state[matrix] or new_state(matrix)
                descend(matrix, matrix.grad, state, group["lr"], group["weight_decay"])


def new_state(matrix: Tensor) -> State:
    state = {"steps": torch.zeros((), dtype=torch.int64)}
    state |= {name: torch.zeros_like(matrix) for name in ("mean", "square")}
    for side, length in enumerate(matrix.shape):
        if length <= LONGEST_SIDE:
            state[f"covariance{side}"] = matrix.new_zeros(length, length)
            state[f"axes{side}"] = torch.eye(length, device=matrix.device)
    return state


def descend(matrix: Tensor, gradient: Tensor, state: State, rate: float, decay: float) -> None:
    steps, mean, square = int(state["steps"].add_(1)), state["mean"], state["square"]
    if (steps - 1) % STEPS_TO_A_COVARIANCE == 0:
        for side, rows in enumerate((gradient, gradient.T)):
            if (covariance := state.get(f"covariance{side}")) is not None:
                covariance.addmm_(rows, rows.T, beta=COVARIANCE_MOMENTUM)
                if steps in (1, 9, 33, 97) or steps % STEPS_TO_NEW_AXES == 1:
                    moments = (mean.T, square.T) if side else (mean, square)
                    _find_axes(covariance, state[f"axes{side}"], *moments)
    left, right = state.get("axes0"), state.get("axes1")
    turned = gradient if left is None else left.T @ gradient
    turned = turned if right is None else turned @ right
    mean.lerp_(turned, 1 - MOMENTUM)
    square.mul_(SQUARES_MOMENTUM).addcmul_(turned, turned, value=1 - SQUARES_MOMENTUM)
    size = square.sqrt()
    step = mean / size.add_(FLOOR * size.mean() + 1e-30)
    step = step if right is None else step @ right.T
    if decay:
        matrix.mul_(1 - rate * decay)
    rate *= (1 - SQUARES_MOMENTUM**steps) ** 0.5
    matrix.sub_(step if left is None else left @ step, alpha=rate)


def _find_axes(covariance: Tensor, axes: Tensor, mean: Tensor, square: Tensor) -> None:
    """And carry the moments' rows over to them."""
    covariance = covariance.cpu().double()
    if 0 < covariance.trace() < torch.inf:
        found = torch.linalg.eigh(covariance)[1].float().to(axes.device)
        turn = found.T @ axes
        mean.copy_(turn @ mean)
        square.copy_(turn.square() @ square)
        axes.copy_(found)
