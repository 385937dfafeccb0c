"""The method `selfplay`, for any game in the protocol."""

from collections.abc import Mapping
from typing import Any, Protocol

from plywise.formats.settings import Config, Values, load_settings
from plywise.games.setup import plain_settings
from plywise.games.twoplayer import Game
from plywise.learning.selfplay.settings import SelfPlaySettings, presets_for
from plywise.learning.trainer import Resources, Trainer


class Task(Protocol):
    name: str
    game: Game

    def rules_with(self, settings: Mapping[str, Any]) -> Game: ...


def presets(task: Task) -> Mapping[str, Values]:
    return presets_for(task.game)


def settings(task: Task, config: Config, overrides: Values) -> SelfPlaySettings:
    # The presets follow the board, whose size the settings may change.
    asked = load_settings(SelfPlaySettings, presets(task), config, overrides).game
    game = task.rules_with(asked)
    found = load_settings(SelfPlaySettings, presets_for(game), config, overrides)
    return found.model_copy(update={"game": plain_settings(game)})


def new_trainer(task: Task, settings: SelfPlaySettings, resources: Resources) -> Trainer:
    from plywise.learning.selfplay.trainer import SelfPlayTrainer  # PyTorch is slow to import.

    return SelfPlayTrainer(task.name, task.rules_with(settings.game), settings, resources)
