"""Q-learning on a game for one in the search's protocol, through its Gymnasium adapter."""

import math
from collections.abc import Callable
from functools import partial

from pydantic import Field

from plywise.envs.oneplayer import OnePlayerEnv
from plywise.formats.settings import Values
from plywise.games.twoplayer import Game
from plywise.learning.dqn.gym import GymWorld, presets_for
from plywise.learning.dqn.method import QTask, on_one_core
from plywise.learning.dqn.settings import QSettings
from plywise.learning.trainer import Budget


class OnePlayerSettings(QSettings):
    game: dict[str, bool | int | float | str] = Field(default_factory=dict)
    """The game's own settings."""


def task(name: str, rules_with: Callable[[Values], Game]) -> QTask:
    def world(settings: OnePlayerSettings) -> GymWorld:
        return GymWorld(partial(OnePlayerEnv, rules_with(settings.game)), settings.game_seeds())

    def fitted(settings: OnePlayerSettings) -> dict[str, Values]:
        return presets_for([math.prod(rules_with(settings.game).planes_shape())])

    new_world = on_one_core(name, world)
    return QTask(OnePlayerSettings, presets_for(), new_world, Budget(minutes=1), fitted)
