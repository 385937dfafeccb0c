"""The method `dqn`, for any game that can be played as a batch of environments."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

from plywise.errors import InputError
from plywise.formats.settings import Config, Values, load_settings
from plywise.learning.dqn.settings import QSettings
from plywise.learning.trainer import Budget, Resources, Trainer


class QTask(NamedTuple):
    settings: type[QSettings]
    presets: Mapping[str, Values]
    new_world: Callable[[Any, int], Any]
    """A `TrainingWorld`, from the settings and the number of workers."""
    budget: Budget
    fitted_presets: Callable[[Any], Mapping[str, Values]] | None = None
    """Where they follow the observation's shape, which the settings may change."""


class Task(Protocol):
    name: str

    def q_task(self) -> QTask: ...


def on_one_core(name: str, new_world: Callable[[Any], Any]) -> Callable[[Any, int], Any]:
    def world(settings: QSettings, workers: int) -> Any:
        if workers > 1:
            raise InputError(f"{name} trains on one core; leave out --workers, or give --seeds")
        return new_world(settings)

    return world


def presets(task: Task) -> Mapping[str, Values]:
    return task.q_task().presets


def settings(task: Task, config: Config, overrides: Values) -> QSettings:
    q_task = task.q_task()
    presets = q_task.presets
    if q_task.fitted_presets:
        presets = q_task.fitted_presets(load_settings(q_task.settings, presets, config, overrides))
    return load_settings(q_task.settings, presets, config, overrides)


def new_trainer(task: Task, settings: QSettings, resources: Resources) -> Trainer:
    resources.check_local(task.name)
    q_task = task.q_task()
    world = q_task.new_world(settings, resources.workers or 1)
    from plywise.learning.dqn.trainer import QTrainer  # Only now, since torch is slow to import.

    return QTrainer(task.name, settings, world, q_task.budget)
