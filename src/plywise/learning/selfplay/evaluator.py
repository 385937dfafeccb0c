"""A network as the search's evaluator."""

import numpy as np
import torch

from plywise.games.twoplayer import Game, Planes, State, all_symmetries, compiled
from plywise.learning.selfplay.hardware import hardware
from plywise.learning.selfplay.network import Convolutional, Network, Prediction
from plywise.learning.selfplay.quantised import QuantisedTrunk, can_quantise
from plywise.planning.evaluators import Floats, observe_all


class NetworkEvaluator:
    """Takes over a network, for inference alone. It sees each batch in a random symmetry."""

    def __init__(
        self,
        game: Game,
        network: Network,
        seed: int = 0,
        lead_weight: float = 0.0,
        temperature: float = 1.0,
        dtype: torch.dtype | None = None,
    ) -> None:
        self._device, self._dtype = hardware()[0], dtype or hardware()[1]
        on_cpu = self._device.type == "cpu"
        if on_cpu and isinstance(network, Convolutional) and can_quantise(network.trunk):
            network.trunk, self._dtype = QuantisedTrunk(network.trunk), torch.float32
        self._network = network.to(self._device, self._dtype)
        self._observe, self._shape = compiled(observe_all, game), game.planes_shape()
        self._cells, self._actions = all_symmetries(game)
        self._cells_back, self._actions_back = self._cells.argsort(), self._actions.argsort()
        self._lead_weight = lead_weight if hasattr(game, "territory") else 0.0
        self._temperature = temperature
        self.reseed(seed)

    def reseed(self, seed: int) -> None:
        self._rng = np.random.default_rng(seed)

    def __call__(self, states: State) -> tuple[Floats, Floats]:
        symmetry, count = int(self._rng.integers(len(self._cells))), len(states)
        with torch.inference_mode():
            out = self._predict(states, symmetry)
            values = out.value.tanh()
            if self._lead_weight:
                values = values.lerp(out.lead.tanh(), self._lead_weight)
            priors = (out.policy / self._temperature).softmax(1).cpu().numpy()
        return priors[:count].take(self._actions_back[symmetry], 1), values.cpu().numpy()[:count]

    def ownership(self, state: State) -> Planes:
        """The mean over all the symmetries."""
        with torch.inference_mode():
            views = [
                self._predict(state[None], symmetry).ownership[0].tanh().cpu().numpy()[back]
                for symmetry, back in enumerate(self._cells_back)
            ]
        return np.mean(views, axis=0).reshape(self._shape[1:])  # type: ignore[no-any-return]

    def _predict(self, states: State, symmetry: int) -> Prediction:
        # PyTorch prepares and keeps a kernel for each size of batch, so large ones are rounded up.
        size = len(states) if len(states) <= 16 else -(-len(states) // 4) * 4
        channels, rows, columns = self._shape
        planes = np.zeros((size, rows, columns, channels), np.float32)
        self._observe(states, planes.transpose(0, 3, 1, 2))
        turned = planes.reshape(size, -1, channels).take(self._cells[symmetry], 1)
        batch = torch.from_numpy(turned).to(self._device, self._dtype)
        return self._network(batch.view(planes.shape).permute(0, 3, 1, 2))  # type: ignore[no-any-return]
