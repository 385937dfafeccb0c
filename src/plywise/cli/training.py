"""`train` and `resume`, for any game: their options, the live view and the last word."""

import inspect
import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.live import Live

from plywise.cli import options, output
from plywise.learning.trainer import Budget, Device, Resources
from plywise.views.animation import Frame
from plywise.views.training import figures_line, figures_panel

if TYPE_CHECKING:
    from plywise.formats.settings import Values
    from plywise.learning.driver import Status

SECONDS_BETWEEN_REDRAWS = 0.08
SECONDS_BETWEEN_LOG_LINES = 10.0

Config = Annotated[
    str | None, typer.Option("--config", metavar="FILE|PRESET", help="A YAML file or a preset.")
]
Episodes = Annotated[int | None, typer.Option("--episodes", min=1, help="Train for this many.")]
Minutes = Annotated[float | None, typer.Option("--minutes", help="Train for this long.")]
Out = Annotated[
    Path | None, typer.Option("--out", metavar="DIR", help="The run folder; a new one in runs/.")
]
Render = Annotated[bool, typer.Option("--render/--no-render", help="Watch the agent as it learns.")]
TrainingSeed = Annotated[
    int | None, typer.Option("--seed", min=0, help="In place of the seed in the settings.")
]
TensorBoard = Annotated[bool, typer.Option("--tensorboard", help="Log to TensorBoard too.")]
Workers = Annotated[
    int | None, typer.Option("--workers", min=1, max=1024, help="How many cores to train on.")
]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="A Dask cluster for self-play.")
]
DeviceOption = Annotated[
    Device, typer.Option("--device", help="Where self-play learns; auto takes a GPU that works.")
]


def budget(episodes: int | None, minutes: float | None) -> Budget | None:
    return None if episodes is None and minutes is None else Budget(episodes, minutes)


def command(own_settings: Callable[..., "Values"]) -> Callable[..., None]:
    """Make a family's `train_command`, from a function of the options that only it has."""
    own = inspect.signature(own_settings).parameters

    def train(
        context: typer.Context,
        config: Config = None,
        episodes: Episodes = None,
        minutes: Minutes = None,
        out: Out = None,
        render: Render = False,
        workers: Workers = None,
        scheduler: Scheduler = None,
        device: DeviceOption = Device.AUTO,
        tensorboard: TensorBoard = False,
        as_json: options.Json = False,
        seed: TrainingSeed = None,
        **given: object,
    ) -> None:
        from plywise.catalog import training  # Every game's commands import this module.

        work = partial(training.train, context.obj, config, budget(episodes, minutes), out)
        work = partial(work, overrides={**own_settings(**given), "seed": seed})
        resources = Resources(workers, scheduler, device)
        show(partial(work, resources=resources, tensorboard=tensorboard), render, as_json)

    # Typer takes the options from the signature, and the help from the docstring.
    *shared, _ = inspect.signature(train).parameters.values()
    train.__signature__ = inspect.Signature([*shared, *own.values()])  # type: ignore[attr-defined]
    train.__doc__ = own_settings.__doc__
    return train


def show(work: Callable[..., "Status"], render: bool, as_json: bool) -> None:
    """Run `work(watch=...)` under the live view, and say where the run is."""
    with Live(console=output.status, auto_refresh=False, transient=True) as live:
        status = work(watch=_View(live, render).watch)
    run = status.run
    if as_json:
        output.print_json({"run": str(run.path), "game": run.game, **status.latest})
        return
    output.console.print(figures_line(run.figures, status.latest), soft_wrap=True)
    verb = "Saved" if status.done >= 1 else "Stopped early, and saved"
    output.console.print(f"{verb} in {output.printable(str(run.path))}", soft_wrap=True)


class _View:
    def __init__(self, live: Live, render: bool) -> None:
        self.live, self.render = live, render
        self.frames: Iterator[Frame] = iter(())
        self.last_shown = -math.inf

    def watch(self, status: "Status") -> None:
        waited = time.perf_counter() - self.last_shown
        if waited == math.inf:
            folder = output.printable(str(status.run.path))
            output.status.print(f"Training in {folder}. Ctrl-C saves and exits.", soft_wrap=True)
            if self.render:
                self.frames = status.trainer.demonstration()
                if next(self.frames, None) is None:
                    output.status.print("This game has no picture for the terminal.")
        elif output.status.is_interactive and waited >= SECONDS_BETWEEN_REDRAWS:
            frame = next(self.frames, None)
            beside = frame.as_text() if frame else ""
            panel = figures_panel(status.run.figures, status.latest, status.done, beside)
            self.live.update(panel, refresh=True)
        elif waited >= SECONDS_BETWEEN_LOG_LINES:
            output.status.print(figures_line(status.run.figures, status.latest), soft_wrap=True)
        else:
            return
        self.last_shown = time.perf_counter()
