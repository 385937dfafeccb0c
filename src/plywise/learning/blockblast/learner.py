"""Fitted value iteration on the board between two hands.

    cost(board) = next(board) + later(board)
    later(board) = γ · E over hands [cost(the best board that the hand can leave) − baseline]

`next` is the chance that the next hand ends the game, and is measured directly. Taking off the
baseline, the cost of a very good board, changes no choice. It lets the network spend its
precision on the differences between good boards.
"""

import copy
from typing import Any

import numpy as np
import torch
from torch import Tensor

from plywise.learning.blockblast.experience import DEAD, Hands, typical_boards
from plywise.learning.blockblast.networks import CostNetworks
from plywise.learning.blockblast.settings import ValueSettings
from plywise.learning.state import Part
from plywise.planning.blockblast.goal import STAKES
from plywise.planning.blockblast.value import BoardValue, log_costs

LEAST_COST = 1e-6


class Learner:
    def __init__(self, settings: ValueSettings) -> None:
        self.settings = settings
        self.networks = CostNetworks(
            settings.hidden_layers, typical_boards(settings.seed), settings.seed
        )
        self.average = copy.deepcopy(self.networks).requires_grad_(False)
        groups: list[dict[str, Any]] = [
            {"params": [p for p in self.networks.parameters() if p.ndim == 2]},
            {"params": [p for p in self.networks.parameters() if p.ndim == 1], "weight_decay": 0},
        ]
        self.optimizer = torch.optim.AdamW(groups, weight_decay=settings.weight_decay, fused=True)
        self.updates = 0

    @property
    def parts(self) -> dict[str, Part]:
        return {"judges": self.networks, "average": self.average, "optimizer": self.optimizer}

    def update(self, batch: Hands, target: BoardValue, rate: float) -> dict[str, float]:
        """One step of gradient descent, towards costs backed up through `target`."""
        settings = self.settings
        costs = np.exp(log_costs(target, batch.best_board)).sum(0)
        baseline, median = np.quantile(costs, (settings.baseline, 0.5)).tolist()
        later = settings.gamma * np.clip(costs - baseline, 0, STAKES[settings.goal].death)
        later = np.where(batch.best_board == DEAD, 0, batch.weight * (later + batch.extra_cost))
        targets = torch.from_numpy(np.stack([batch.next_cost, later], 1))

        logs, glance = self.networks(batch.board)
        loss = _poisson_loss(logs, targets, settings.rarity)
        glance_loss = torch.nn.functional.smooth_l1_loss(glance, logs.detach().logsumexp(1))
        self.optimizer.zero_grad()
        (loss + glance_loss).backward()  # type: ignore[no-untyped-call]
        for group in self.optimizer.param_groups:
            group["lr"] = rate
        self.optimizer.step()

        share = max(1 - settings.averaging, 10 / (self.updates + 10))
        for mean, new in zip(self.average.parameters(), self.networks.parameters(), strict=True):
            mean.lerp_(new.detach(), share)
        self.average.usual_cost += share * (median - self.average.usual_cost)
        self.updates += 1
        return {"loss": loss.item(), "glance_loss": glance_loss.item(), "baseline": baseline}


def _poisson_loss(logs: Tensor, targets: Tensor, rarity: float) -> Tensor:
    """Its minimum is at the log of the targets' mean, however skewed they are."""
    costs = logs.exp()
    deviance = (costs - targets + torch.xlogy(targets, targets) - targets * logs).sum(1)
    return (deviance * (costs.detach().sum(1) + LEAST_COST) ** -rarity).mean()
