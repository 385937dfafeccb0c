"""`plywise resume`."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from plywise.catalog import training
from plywise.catalog.options import Options, option
from plywise.cli import flags
from plywise.cli.train import Running
from plywise.errors import InputError


@dataclass(frozen=True)
class Which(Options):
    run: Path | None = option(None, "A run folder.", flag="[RUN]")
    latest: bool = option(False, "The run in runs/ that was trained last.")


def _resume(which: Which, running: Running) -> None:
    """Continue a training run, for that many more episodes, minutes or steps.

    With none, an interrupted run finishes its budget, and a finished one gets the default.
    """
    if (which.run is not None) == which.latest:
        raise InputError("give either a run folder or --latest")
    running.run(partial(training.resume, which.run))


command = flags.command("resume", _resume, (Which, Running))
