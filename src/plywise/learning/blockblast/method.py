"""The method `value`: fitted value iteration on Block Blast's boards."""

from collections.abc import Mapping

from plywise.formats.settings import Config, Values, load_settings
from plywise.learning.blockblast.settings import ValueSettings
from plywise.learning.trainer import Resources, Trainer


def presets(task: object) -> Mapping[str, Values]:
    return {}


def settings(task: object, config: Config, overrides: Values) -> ValueSettings:
    return load_settings(ValueSettings, presets(task), config, overrides)


def new_trainer(task: object, settings: ValueSettings, resources: Resources) -> Trainer:
    resources.check_local("Block Blast")
    from plywise.learning.blockblast.trainer import ValueTrainer  # PyTorch is slow to import.

    return ValueTrainer(settings, resources.workers)
