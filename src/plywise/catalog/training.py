"""Training and resuming, for any game. `plywise.learning.trainer` says how a family plugs in."""

from contextlib import closing
from dataclasses import asdict
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from plywise import catalog
from plywise.errors import PlywiseError
from plywise.formats import runs
from plywise.formats.settings import Values
from plywise.learning.driver import Sitting, Status, Watcher
from plywise.learning.trainer import LOCAL, Budget, Resources

__all__ = ["Budget", "Resources", "Status", "resume", "train"]


def train(
    game: str,
    config: str | Path | None = None,
    budget: Budget | None = None,
    out: str | Path | None = None,
    *,
    overrides: Values | None = None,
    resources: Resources = LOCAL,
    tensorboard: bool = False,
    watch: Watcher = lambda status: None,
) -> Status:
    """Train a new agent. `config` is a preset or a YAML file, and `overrides` change it."""
    _check_tensorboard(tensorboard)
    family = _family(game)
    settings = family.training_settings(game, config, overrides or {})
    folder = None if out is None else Path(out)
    amounts = {unit: n for unit, n in (asdict(budget) if budget else {}).items() if n}
    with (
        closing(family.new_trainer(game, settings, resources)) as trainer,
        runs.create_run(game, trainer.figures, settings.as_yaml(), amounts, folder) as run,
    ):
        return Sitting(run, trainer).train(budget, watch, tensorboard)


def resume(
    folder: str | Path | None = None,
    budget: Budget | None = None,
    *,
    resources: Resources = LOCAL,
    tensorboard: bool = False,
    watch: Watcher = lambda status: None,
) -> Status:
    """Continue a run from its checkpoint; without a `folder`, the latest one under `runs`."""
    _check_tensorboard(tensorboard)
    run = runs.latest_run() if folder is None else runs.open_run(Path(folder))
    with run.lock():
        family = _family(run.game)
        settings = family.training_settings(run.game, run.path / runs.CONFIG, {})
        with closing(family.new_trainer(run.game, settings, resources)) as trainer:
            return Sitting(run, trainer).train(budget, watch, tensorboard)


def _family(game: str) -> ModuleType:
    return import_module(f"plywise.catalog.{catalog.find(game, 'train').family}")


def _check_tensorboard(wanted: bool) -> None:
    if wanted and not find_spec("tensorboard"):
        raise PlywiseError("TensorBoard is not installed: pip install 'plywise[tensorboard]'")
