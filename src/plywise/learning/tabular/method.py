"""The methods `qlearning` and `sarsa`, for any game with few states."""

from collections.abc import Mapping
from typing import Protocol

from plywise.errors import InputError
from plywise.formats.settings import DEFAULT, Config, Values, load_settings
from plywise.learning.tabular.settings import CLASSIC, TableSettings
from plywise.learning.tabular.trainer import TableTask, TableTrainer
from plywise.learning.trainer import Resources, Trainer


class Task(Protocol):
    name: str

    @property
    def table_defaults(self) -> Values: ...

    def table_task(self, settings: TableSettings) -> TableTask: ...


class _Method:
    def __init__(self, name: str) -> None:
        self._name = name

    def presets(self, task: Task) -> Mapping[str, Values]:
        return {DEFAULT: task.table_defaults, "classic": CLASSIC}

    def settings(self, task: Task, config: Config, overrides: Values) -> TableSettings:
        return load_settings(TableSettings, self.presets(task), config, overrides)

    def new_trainer(self, task: Task, settings: TableSettings, resources: Resources) -> Trainer:
        resources.check_local(task.name)
        if (resources.workers or 1) > 1:
            raise InputError("a table learns on one core; leave out --workers, or give --seeds")
        return TableTrainer(task.name, self._name, task.table_task(settings), settings)


QLEARNING, SARSA = _Method("qlearning"), _Method("sarsa")
