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

    presets = presets_for([math.prod(rules_with({}).planes_shape())])
    return QTask(OnePlayerSettings, presets, on_one_core(name, world), Budget(minutes=1))
