"""Where the episodes are played: in a model, by compiled code, or in a Gymnasium environment."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from plywise.compiled.scramble import fraction, mix
from plywise.envs.outside import Env
from plywise.envs.states import Numbering
from plywise.errors import PlywiseError
from plywise.learning.tabular.rules import ENDED, VISITS, Recipe, Table, choose, kernel, learn
from plywise.planning.mdp.model import MISSING, Model, entries_of

LONGEST_EPISODE = 10_000
STEPS_AT_ONCE, ENV_STEPS_AT_ONCE = 500_000, 4_000

Results = NDArray[np.float64]
"""(episodes, 2): each one's rewards, and its steps."""


class World(Protocol):
    allowed: NDArray[np.bool_]
    """(states, actions)"""

    def play(
        self, table: Table, recipe: Recipe, seed: int, first: int, out: Results, steps: int
    ) -> int:
        """Play and learn from episodes, numbered from `first`, until `out` is full or about that
        many steps are made. Returns how many."""

    def close(self) -> None: ...


class ModelWorld:
    """A step's reward is the model's mean for that action."""

    def __init__(self, model: Model, starts: NDArray[np.int64]) -> None:
        self._model, self._starts = model, starts
        self.allowed = (model.rewards != MISSING).reshape(len(model.ends), -1)

    def play(
        self, table: Table, recipe: Recipe, seed: int, first: int, out: Results, steps: int
    ) -> int:
        return _play(
            self._model, self._starts, table, recipe, seed, first, out, min(steps, STEPS_AT_ONCE)
        )

    def close(self) -> None:
        """There is nothing to release."""


@kernel
def _play(
    model: Model,
    starts: NDArray[np.int64],
    table: Table,
    recipe: Recipe,
    seed: int,
    first: int,
    out: Results,
    steps: int,
) -> int:
    for episode in range(len(out)):
        dice, total, step = mix(seed, first + episode), 0.0, 0
        state = starts[int(fraction(mix(dice, 2)) * len(starts))]
        action = choose(table, state, recipe.epsilon, dice, 0)
        while state != ENDED and step < LONGEST_EPISODE:
            step += 1
            row, luck, following = (
                state * table.shape[1] + action,
                fraction(mix(dice, 3 * step + 2)),
                0,
            )
            for entry in entries_of(model, row):
                following = model.targets[entry] if luck >= 0 else following
                luck -= model.chances[entry]
            following = ENDED if model.ends[following] else following
            action = learn(table, recipe, state, action, model.rewards[row], following, dice, step)
            state, total = following, total + model.rewards[row]
        out[episode, 0], out[episode, 1] = total, step
        steps -= step
        if steps <= 0:
            return episode + 1
    return len(out)


class EnvWorld:
    def __init__(self, env: Env) -> None:
        self._env, self._number = env, Numbering(env.observation_space)
        actions: Any = env.action_space
        self._first_action = int(actions.start)
        self.allowed = np.ones((self._number.count, actions.n), bool)

    def play(
        self, table: Table, recipe: Recipe, seed: int, first: int, out: Results, steps: int
    ) -> int:
        # Seeding takes longer than a short episode, so only the first of these gets a seed.
        env, number, steps = self._env, self._number, min(steps, ENV_STEPS_AT_ONCE)
        env.reset(seed=mix(seed, first) % 2**32)
        for episode in range(len(out)):
            dice, total, step, ended = mix(seed, first + episode), 0.0, 0, False
            seen, info = env.reset()
            action = choose(
                table, state := self._see(table, number(seen), info), recipe.epsilon, dice, 0
            )
            while not ended:
                seen, reward, terminated, truncated, info = env.step(action + self._first_action)
                following = ENDED if terminated else self._see(table, number(seen), info)
                step, total, ended = step + 1, total + float(reward), terminated or truncated
                action = learn(table, recipe, state, action, float(reward), following, dice, step)
                state = following
            if not np.isfinite(total):
                raise PlywiseError("the environment gave a reward that is not finite")
            out[episode] = total, step
            if (steps := steps - step) <= 0:
                return episode + 1
        return len(out)

    def _see(self, table: Table, state: int, info: dict[str, Any]) -> int:
        """An action that is masked out when a state is first met is one that it lacks."""
        if "action_mask" in info and self.allowed[state].all() and np.any(info["action_mask"]):
            self.allowed[state] = info["action_mask"]
            table[state, ~self.allowed[state], :VISITS] = -np.inf
        return state

    def close(self) -> None:
        self._env.close()
