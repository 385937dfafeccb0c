"""`plywise resume`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from plywise.catalog.training import Resources, resume
from plywise.cli import options, training
from plywise.errors import InputError
from plywise.learning.trainer import Device


def resume_command(
    run: Annotated[Path | None, typer.Argument(metavar="[RUN]", help="A run folder.")] = None,
    latest: Annotated[
        bool, typer.Option("--latest", help="The run in runs/ that was trained last.")
    ] = False,
    episodes: training.Episodes = None,
    minutes: training.Minutes = None,
    render: training.Render = False,
    workers: training.Workers = None,
    scheduler: training.Scheduler = None,
    device: training.DeviceOption = Device.AUTO,
    tensorboard: training.TensorBoard = False,
    as_json: options.Json = False,
) -> None:
    """Continue a training run, for that many more episodes or minutes.

    With neither, an interrupted run finishes its budget, and a finished one gets the default.
    """
    if (run is not None) == latest:
        raise InputError("give either a run folder or --latest")
    budget, resources = training.budget(episodes, minutes), Resources(workers, scheduler, device)
    work = partial(resume, run, budget, resources=resources, tensorboard=tensorboard)
    training.show(work, render, as_json)
