"""Training and resuming, for any game and any method that fits it."""

from contextlib import closing
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from plywise import catalog
from plywise.catalog.description import Description
from plywise.errors import InputError, PlywiseError
from plywise.formats import runs
from plywise.formats.settings import Changed, Config, Settings, Values
from plywise.formats.weights import RUN_WEIGHTS, Weights, read_weights
from plywise.learning.driver import Driver, Status, Watcher
from plywise.learning.progress import progress
from plywise.learning.trainer import LOCAL, Budget, Resources, Trainer

__all__ = ["Budget", "Resources", "Status", "progress", "resume", "train"]


class Method(NamedTuple):
    name: str
    summary: str
    module: str
    """`learning/trainer.py` says what this holds."""
    needs: str
    """The attribute by which a game's description says that the method fits it."""

    @property
    def code(self) -> Any:
        return resolve_name(self.module)


METHODS = (
    Method(
        "selfplay",
        "AlphaGo Zero's tree search and self-play",
        "plywise.learning.selfplay.method",
        "rules_with",
    ),
    Method(
        "value",
        "fitted value iteration on boards",
        "plywise.learning.blockblast.method",
        "deals_hands",
    ),
    Method(
        "qlearning",
        "Q-learning with a table",
        "plywise.learning.tabular.method:QLEARNING",
        "table_task",
    ),
    Method("sarsa", "SARSA with a table", "plywise.learning.tabular.method:SARSA", "table_task"),
    Method("dqn", "deep Q-learning", "plywise.learning.dqn.method", "q_task"),
)


def methods_for(game: Description | type[Description]) -> list[Method]:
    """The default comes first."""
    usual = None if isinstance(game, type) else game.usual_method()
    fitting = [method for method in METHODS if getattr(game, method.needs, None)]
    return sorted(fitting, key=lambda method: method.name != usual)


def train(
    game: object,
    config: Config = None,
    budget: Budget | None = None,
    out: str | Path | None = None,
    *,
    method: str | None = None,
    overrides: Values | None = None,
    start: str | None = None,
    recipe: str = "",
    resources: Resources = LOCAL,
    tensorboard: bool = False,
    watch: Watcher = lambda status: None,
) -> Status:
    """Train a new agent. `config` is a preset, a YAML file or a dict, and `overrides` change it.

    `start` is an agent whose weights to begin with. Its settings are then the defaults.
    """
    _check_tensorboard(tensorboard)
    made = catalog.make(game)
    chosen, settings, weights = prepare(made, config, overrides, method, start)
    amounts = {unit: n for unit, n in (asdict(budget) if budget else {}).items() if n}
    with (
        made.explaining_faults(),
        closing(new_trainer(made, settings, resources, chosen.name)) as trainer,
    ):
        if weights:
            try:
                trainer.start_from(weights)
            except (KeyError, ValueError) as error:
                raise InputError(
                    f"{start}: these weights do not fit the settings; {error}"
                ) from error
        header = runs.Header(
            made.address or made.name,
            trainer.figures,
            amounts,
            chosen.name,
            not made.address,
            recipe=recipe or recipe_of(config),
        )
        with runs.create_run(header, settings.as_yaml(), None if out is None else Path(out)) as run:
            return Driver(run, trainer).train(budget, watch, tensorboard)


def resume(
    folder: str | Path | None = None,
    budget: Budget | None = None,
    *,
    game: object = None,
    resources: Resources = LOCAL,
    tensorboard: bool = False,
    watch: Watcher = lambda status: None,
) -> Status:
    """Continue a run from its checkpoint; without a `folder`, the latest one under `runs`."""
    _check_tensorboard(tensorboard)
    run = runs.latest_run() if folder is None else runs.open_run(Path(folder))
    if game is None and run.header.needs_game:
        raise InputError(
            f"{run.path}: its game, {run.game}, lives in no file; "
            "resume it from Python, as plywise.resume(folder, game=...)"
        )
    with run.lock():
        made = catalog.make(run.game if game is None else game)
        if game is not None and (run.path / RUN_WEIGHTS).exists():
            made.as_learned_by([str(run.path.absolute())])  # It refuses another game's weights.
        method = choose_method(made, run.header.method)
        settings = settings_for(made, config := stored_config(run), method=method.name)
        if game is not None and settings != method.code.settings(
            catalog.make(made.source), config, {}
        ):
            raise InputError(f"{run.path}: it learned {made.name} with other settings than these")
        with (
            made.explaining_faults(),
            closing(new_trainer(made, settings, resources, method.name)) as trainer,
        ):
            return Driver(run, trainer).train(budget, watch, tensorboard)


def recipe_of(config: Config) -> str:
    """What a list of runs calls those settings."""
    return Path(config).name if isinstance(config, str | Path) else ""


def stored_config(run: runs.Run) -> Config:
    path = run.path / runs.CONFIG
    return Changed({}, path) if run.header.format < runs.FORMAT_VERSION else path


def prepare(
    game: Description,
    config: Config,
    overrides: Values | None,
    method: str | None,
    start: str | None,
) -> tuple[Method, Settings, Weights | None]:
    """What a new run begins with."""
    weights = None
    if start is not None:
        weights = read_weights(game.offering("train").weights_of(start), game.name)
        method, config = method or _method_of(game, weights), Changed(weights.config, config)
    return choose_method(game, method), settings_for(game, config, overrides, method), weights


def choose_method(game: Description, name: str | None = None) -> Method:
    fitting = methods_for(game.offering("train"))
    for method in fitting:
        if name in (None, method.name):
            return method
    names = " or ".join(method.name for method in fitting)
    raise InputError(f"the method for {game.name} must be {names}, not {name!r}")


def settings_for(
    game: object,
    config: Config = None,
    overrides: Values | None = None,
    method: str | None = None,
) -> Settings:
    made = catalog.make(game)
    chosen = choose_method(made, method)
    changes = {
        **made.training_overrides(chosen.name),
        **{k: v for k, v in (overrides or {}).items() if v is not None},
    }
    return chosen.code.settings(made, config, changes)  # type: ignore[no-any-return]


def new_trainer(
    game: object, settings: Settings, resources: Resources = LOCAL, method: str | None = None
) -> Trainer:
    made = catalog.make(game)
    if resources.workers is not None and resources.workers < 1:
        raise InputError(f"workers must be at least 1, not {resources.workers}")
    return choose_method(made, method).code.new_trainer(made, settings, resources)  # type: ignore[no-any-return]


def _method_of(game: Description, weights: Weights) -> str | None:
    """The one whose settings those are."""
    for method in methods_for(game):
        if (
            weights.config.keys()
            <= type(settings_for(game, method=method.name)).model_fields.keys()
        ):
            return method.name
    return None


def _check_tensorboard(wanted: bool) -> None:
    if wanted and not find_spec("tensorboard"):
        raise PlywiseError("TensorBoard is not installed: pip install 'plywise[tensorboard]'")
