"""`plywise train`, and what `resume` shares with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from plywise import catalog
from plywise.catalog import training
from plywise.catalog.description import Description
from plywise.catalog.options import Options, option
from plywise.cli import flags
from plywise.errors import InputError
from plywise.formats import runs
from plywise.formats.runs import Run
from plywise.learning.trainer import Budget, Device, Resources
from plywise.views import terminal
from plywise.views.training import figures_line


@dataclass(frozen=True)
class Starting(Options):
    method: str | None = option(None, "How to learn.", usual="the first that fits the game")
    config: str | None = option(None, "A YAML file or a preset.", metavar="FILE|PRESET")
    seed: int | None = option(None, "In place of the seed in the settings.", 0)
    start: str | None = option(
        None,
        "Begin with its weights and its settings.",
        flag="--from",
        metavar="AGENT",
        usual="nothing",
    )
    seeds: int | None = option(
        None, "Train this many runs, a seed each, into one folder.", 1, 1000, metavar="K"
    )
    out: Path | None = option(None, "The run folder.", metavar="DIR", usual="a new one in runs/")


@dataclass(frozen=True)
class Running(flags.Printing):
    episodes: int | None = option(None, "Train for this many games.", 1)
    minutes: float | None = option(None, "Train for this long.")
    steps: int | None = option(None, "Train for at least this many moves.", 1)
    workers: int | None = option(None, "How many cores to train on.", 1, 1024)
    scheduler: str | None = option(
        None, "A Dask cluster, for self-play or --seeds.", metavar="ADDRESS"
    )
    device: Device = option(Device.AUTO, "Where self-play learns; auto takes a GPU that works.")
    render: bool = option(False, "Watch the agent as it learns.", flag="--render/--no-render")
    tensorboard: bool = option(False, "Log to TensorBoard too.")

    @property
    def budget(self) -> Budget | None:
        return Budget.given(self.episodes, self.minutes, self.steps)

    @property
    def resources(self) -> Resources:
        return Resources(self.workers, self.scheduler, self.device)

    def run(self, work: Callable[..., training.Status]) -> None:
        """Do the work under the live view, and say where the run is."""
        budget, resources = self.budget, self.resources
        with training.progress(self.render) as watch:
            status = work(
                budget=budget, resources=resources, tensorboard=self.tensorboard, watch=watch
            )
        run = status.run
        if self.as_json:
            terminal.print_json({"run": str(run.path), "game": run.game, **status.latest})
            return
        terminal.console.print(figures_line(run.figures, status.latest), soft_wrap=True)
        verb = "Saved" if status.done >= 1 else "Stopped early, and saved"
        terminal.console.print(f"{verb} in {terminal.printable(str(run.path))}", soft_wrap=True)


def _train_seeds(game: Description, start: Starting, running: Running) -> None:
    from plywise.arena.comparison import compare  # These are slow to import.
    from plywise.catalog.seeds import Order, train_seeds
    from plywise.views.reports import comparison_table

    if running.render or running.tensorboard:
        raise InputError("--render and --tensorboard are for one run; leave out --seeds")
    method, settings, _ = training.prepare(
        game, start.config, {"seed": start.seed}, start.method, start.start
    )
    folder = start.out or runs.new_folder(game.name)
    order = Order(
        game.source,
        settings.model_dump(mode="json"),
        running.budget,
        method.name,
        start.start,
        running.device,
        folder,
        training.recipe_of(start.config),
    )
    terminal.say(f"Training in {folder}. Ctrl-C saves and exits.")
    with terminal.working() as report:

        def show(folders: Sequence[Path]) -> None:
            begun = [Run(each, runs.Header("")) for each in folders if each.exists()]
            steps = sum(run.latest().get("steps", 0) for run in begun)
            report(f"{len(begun)} of {len(folders)} runs have begun, with {steps:,} steps in all")

        done = train_seeds(order, game, start.seeds or 1, running.resources, show)
    if running.as_json:
        for run in done:
            terminal.print_json({"run": str(run.path), "game": run.game, **run.latest()})
        return
    if measured := [run.path for run in done if run.latest()]:
        terminal.console.print(comparison_table(compare(measured)))
    terminal.console.print(f"Saved in {terminal.printable(str(folder))}", soft_wrap=True)


def command(name: str) -> flags.Command:
    kind = catalog.find(name, "train").kind

    def train(options: Options, start: Starting, running: Running) -> None:
        if start.seeds:
            return _train_seeds(catalog.make(name, options.given()), start, running)
        work = partial(
            training.train, catalog.make(name, options.given()), start.config, out=start.out
        )
        return running.run(
            partial(work, method=start.method, start=start.start, overrides={"seed": start.seed})
        )

    methods = (f"{method.name}, {method.summary}" for method in training.methods_for(kind))
    train.__doc__ = f"Learn the game. Its methods: {'; '.join(methods)}."
    return flags.command("train", train, (kind.option_type, Starting, Running), kind)
