"""Q-learning on a game for one in the search's protocol, through its Gymnasium adapter."""

from collections.abc import Callable
from functools import partial

from pydantic import Field

from plywise.envs.oneplayer import OnePlayerEnv
from plywise.formats.settings import Values
from plywise.games.twoplayer import Game
from plywise.learning.dqn.gym import PRESETS, new_world
from plywise.learning.dqn.method import QTask
from plywise.learning.dqn.settings import QSettings
from plywise.learning.trainer import Budget


class OnePlayerSettings(QSettings):
    game: dict[str, bool | int | float | str] = Field(default_factory=dict)
    """The game's own settings."""


def task(name: str, rules_with: Callable[[Values], Game]) -> QTask:
    def world(settings: OnePlayerSettings, workers: int) -> object:
        return new_world(name, partial(OnePlayerEnv, rules_with(settings.game)), settings, workers)

    return QTask(OnePlayerSettings, PRESETS, world, Budget(minutes=1))
