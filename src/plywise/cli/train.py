"""`plywise train`, and what `resume` shares with it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from plywise import catalog
from plywise.catalog import training
from plywise.catalog.options import Options, option
from plywise.cli import flags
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
    out: Path | None = option(None, "The run folder.", metavar="DIR", usual="a new one in runs/")


@dataclass(frozen=True)
class Running(flags.Printing):
    episodes: int | None = option(None, "Train for this many games.", 1)
    minutes: float | None = option(None, "Train for this long.")
    steps: int | None = option(None, "Train for at least this many moves.", 1)
    workers: int | None = option(None, "How many cores to train on.", 1, 1024)
    scheduler: str | None = option(None, "A Dask cluster for self-play.", metavar="ADDRESS")
    device: Device = option(Device.AUTO, "Where self-play learns; auto takes a GPU that works.")
    render: bool = option(False, "Watch the agent as it learns.", flag="--render/--no-render")
    tensorboard: bool = option(False, "Log to TensorBoard too.")

    def run(self, work: Callable[..., training.Status]) -> None:
        """Do the work under the live view, and say where the run is."""
        budget = Budget.given(self.episodes, self.minutes, self.steps)
        resources = Resources(self.workers, self.scheduler, self.device)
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


def command(name: str) -> flags.Command:
    kind = catalog.find(name, "train").kind

    def train(options: Options, start: Starting, running: Running) -> None:
        work = partial(
            training.train, catalog.make(name, options.given()), start.config, out=start.out
        )
        running.run(
            partial(work, method=start.method, start=start.start, overrides={"seed": start.seed})
        )

    methods = (f"{method.name}, {method.summary}" for method in training.methods_for(kind))
    train.__doc__ = f"Learn the game. Its methods: {'; '.join(methods)}."
    return flags.command("train", train, (kind.option_type, Starting, Running), kind)
