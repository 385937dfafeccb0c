"""One gradient step on a batch, and the running average of the weights that plays the games."""

import copy
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from plywise.inference.network import Arrays, Prediction
from plywise.inference.values import slope_at, value_of
from plywise.learning.selfplay.devices import Hardware
from plywise.learning.selfplay.muon import Muon
from plywise.learning.selfplay.network import TorchNetwork
from plywise.learning.selfplay.replay import Batch
from plywise.learning.selfplay.settings import LearnerSettings
from plywise.learning.soap import Soap
from plywise.learning.state import Part, load_arrays, to_arrays

WARM_UP_STEPS = 30
RATE_STEPS = 1000
HEAD_START = 5000
"""The steps that trained weights count as, so that the highest rates do not undo them."""
LARGEST_GRADIENT = 5.0
LEAD_WEIGHT = 0.2


class Learner:
    def __init__(
        self, network: TorchNetwork, settings: LearnerSettings, hardware: Hardware
    ) -> None:
        self._device, self._dtype = hardware
        self.network = network.to(self._device)
        self.average = copy.deepcopy(self.network).requires_grad_(False)
        self.settings, self.steps = settings, 0
        self._territory_weight = settings.territory_weight * hasattr(
            network.network.game, "territory"
        )
        self._optimizers = self._new_optimizers()

    def _new_optimizers(self) -> list[torch.optim.Optimizer]:
        named, decay = dict(self.network.named_parameters()), self.settings.weight_decay
        if self.settings.optimizer == "sgd":
            return [torch.optim.SGD(named.values(), momentum=0.9, weight_decay=decay)]
        inner = {n: p for n, p in named.items() if p.dim() == 2 and "outputs" not in n}
        rest = [parameter for name, parameter in named.items() if name not in inner]
        is_muon = self.settings.optimizer == "muon"
        return [
            Muon(inner.values(), decay, self._dtype) if is_muon else Soap(inner.values(), decay),
            torch.optim.AdamW(rest, betas=(0.9, 0.99), weight_decay=0, fused=True),
        ]

    def step(self, batch: Batch, used: float = 0.0) -> dict[str, float]:
        """Learn from one batch, and return its losses. `used` is the share of the budget."""
        settings = self.settings
        losses = self._losses(batch)
        total = losses["value_loss"]
        if "policy_loss" in losses:
            total = total + losses["policy_loss"] + settings.reply_weight * losses.pop("reply_loss")
        if self._territory_weight:
            territory = losses["ownership_loss"] + LEAD_WEIGHT * losses.pop("lead_loss")
            total = total + self._territory_weight * territory
        self.network.zero_grad()
        total.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), LARGEST_GRADIENT, foreach=True)

        self.steps += 1
        schedule = min(self.steps / WARM_UP_STEPS, (1 + self.steps / RATE_STEPS) ** -0.5)
        schedule *= 1 - settings.annealing * used
        with self.network.centred():
            for optimizer in self._optimizers:
                optimizer.param_groups[0]["lr"] = settings.rate * schedule
                optimizer.step()
        with torch.no_grad():
            for mean, new in zip(self.average.parameters(), self.network.parameters(), strict=True):
                mean.lerp_(new, 1 / (1 + settings.averaging * self.steps))
        return {name: loss.item() for name, loss in losses.items()}

    def _losses(self, batch: Batch) -> dict[str, Tensor]:
        tensors = (torch.from_numpy(array).to(self._device) for array in batch)
        boards, policy, reply, value, lead, ownership = tensors
        out = self._predict(boards)
        if not policy.numel():
            unit = self.network.network.value_unit
            return {"value_loss": _return_loss(out.value, value[:, 0], unit)}
        losses = {
            "policy_loss": functional.cross_entropy(out.policy, policy),
            "reply_loss": functional.cross_entropy(out.reply, reply),
            "value_loss": _tanh_loss(torch.cat([out.value[:, None], out.others], 1), value),
        }
        if self._territory_weight:
            losses["ownership_loss"] = _tanh_loss(out.ownership, ownership)
            losses["lead_loss"] = functional.huber_loss(out.lead, lead)
        return losses

    @torch.no_grad()
    def outputs(self, boards: NDArray[Any]) -> NDArray[Any]:
        """All that the network and its average say of some positions, in one flat array."""
        batch = torch.from_numpy(boards).to(self._device)
        parts = [part.ravel() for each in (self.network, self.average) for part in each(batch)]
        return torch.cat(parts).cpu().numpy()

    @torch.no_grad()
    def values(self, boards: NDArray[Any]) -> NDArray[Any]:
        """A lone player's."""
        outputs = self._predict(torch.from_numpy(boards).to(self._device)).value
        return value_of(outputs.cpu().numpy(), self.network.network.value_unit)  # type: ignore[no-any-return]

    def _predict(self, boards: Tensor) -> Prediction[Tensor]:
        is_halved = self._dtype == torch.bfloat16
        with torch.autocast(self._device.type, enabled=is_halved, dtype=torch.bfloat16):
            return self.network(boards)  # type: ignore[no-any-return]

    def arrays(self) -> dict[str, NDArray[Any]]:
        return to_arrays(self._parts())

    def restore(self, arrays: Arrays, steps: int) -> None:
        load_arrays(self._parts(), arrays)
        self.steps = steps

    def start_from(self, weights: Arrays) -> None:
        for each in (self.network, self.average):
            each.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
        self.steps = HEAD_START

    def _parts(self) -> dict[str, Part]:
        optimizers = {f"optimizer{n}": optimizer for n, optimizer in enumerate(self._optimizers)}
        return {"network": self.network, "average": self.average, **optimizers}


def _return_loss(output: Tensor, target: Tensor, unit: float) -> Tensor:
    """The error in the output's own terms. To squeeze the target instead would undervalue risks."""
    guess = output.detach()
    goal = guess + (target - value_of(guess, unit)) / slope_at(guess, unit)
    return functional.mse_loss(output, goal)


def _tanh_loss(before_tanh: Tensor, target: Tensor) -> Tensor:
    """Cross-entropy, reading −1 to 1 as a chance. It does not stall where tanh is flat."""
    return functional.binary_cross_entropy_with_logits(2 * before_tanh, (1 + target) / 2)
