"""`plywise/BlockBlast-v0`. An action is `64 * slot + 8 * row + col`."""

from collections.abc import Sequence

import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from plywise.envs.base import Flags, SingleEnv, Step, VectorEnv
from plywise.errors import InputError
from plywise.games.blockblast import FAMILIES, Dealer, Rules
from plywise.games.blockblast.batch import OBSERVATION_SIZE, Games
from plywise.games.blockblast.game import ACTIONS, HANDS, LINES, MOVES, SCORE, SEED, position_of
from plywise.views.animation import Frame
from plywise.views.blockblast import game_view
from plywise.views.blockblast_pictures import game_picture

TOTALS = {"score": SCORE, "lines": LINES, "hands": HANDS, "moves": MOVES}


class BlockBlastBatch:
    def __init__(
        self,
        count: int,
        dealer: str = "playable",
        families: Sequence[str] = FAMILIES,
        max_moves: int = 3000,
    ) -> None:
        if dealer not in tuple(Dealer):
            raise InputError(f"dealer must be {' or '.join(Dealer)}, not {dealer!r}")
        if max_moves < 1:
            raise InputError(f"max_moves must be at least 1, not {max_moves}")
        self.games = Games(count, Rules(Dealer(dealer), tuple(families)))
        self._max_moves = max_moves
        self.observation_space = Box(0, 1, (OBSERVATION_SIZE,), np.float32)
        self.action_space = Discrete(ACTIONS)

    def seed(self, rng: np.random.Generator) -> None:
        self.games.states[:, SEED] = rng.integers(2**63, size=len(self.games.states))

    def advance(self, actions: NDArray[np.int64], restart: Flags) -> Step:
        observations, legal, lines, over, illegal = self.games.step(actions, restart)
        totals = self.games.states.T.copy()
        info = {"action_mask": legal, "illegal": illegal, "score": totals[SCORE]}
        return Step(observations, lines, over, (totals[MOVES] >= self._max_moves) & ~over, info)

    def frame(self, game: int) -> Frame:
        state = self.games.states[game]
        position, totals = position_of(state), {key: int(state[at]) for key, at in TOTALS.items()}
        return Frame(
            lambda: game_view(position, totals, None), lambda: game_picture(position, totals, None)
        )


class BlockBlastEnv(SingleEnv):
    batch_type = BlockBlastBatch

    def action_masks(self) -> Flags:
        """The legal actions, under the name that sb3-contrib's MaskablePPO looks for."""
        return np.asarray(self.last_step().info["action_mask"][0], bool)


class BlockBlastVectorEnv(VectorEnv):
    batch_type = BlockBlastBatch
