"""What a trainer must do to get the run folder, budgets, resuming and the live view.

A family of games plugs in with two functions in `plywise.catalog.<family>`:

    def training_settings(game: str, config: str | Path | None, overrides: Values) -> Settings
    def new_trainer(game: str, settings: Settings, resources: Resources) -> Trainer

The first is usually one call to `formats.settings.load_settings`; the seed is one of the
settings. `train` and `resume` both go through the two, and `cli.training.command` makes the
family's `train_command`. This module and the driver import no torch.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from plywise.errors import InputError, PlywiseError
from plywise.formats.checkpoint import Checkpoint
from plywise.formats.weights import Weights
from plywise.views.animation import Frame


@dataclass(frozen=True)
class Budget:
    """How much more to train."""

    episodes: int | None = None
    minutes: float | None = None

    def __post_init__(self) -> None:
        if (self.episodes is None) == (self.minutes is None):
            raise InputError("give either --episodes or --minutes")
        if not 0 < (self.episodes or self.minutes or 0) < 1e12:
            raise InputError("--episodes or --minutes must be a number above 0")


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"
    MPS = "mps"


class Resources(NamedTuple):
    """Where one sitting's work is done. These are not settings, and a run does not store them."""

    workers: int | None = None
    scheduler: str | None = None
    device: str = Device.AUTO
    """Where the learner computes. Games are always played on processors."""

    def check_no_gpu(self, game: str) -> None:
        if self.device not in (Device.AUTO, Device.CPU):
            raise InputError(
                f"{game} has too small a network to gain from a GPU; leave out --device"
            )


LOCAL = Resources()


class DivergedError(PlywiseError):
    """Learning has made the network useless. The driver then keeps the last checkpoint."""


class Progress(NamedTuple):
    used: float
    """From 0 to 1: the share of the budget that is spent, counting a resumed run's past."""
    episodes_left: int | None
    """None when the budget is time. A trainer that plays in batches should play no more."""
    seconds_left: float | None
    """None when the budget is episodes."""
    should_stop: Callable[[], bool]
    """True once time is up or the user has asked. Long work polls it, from any thread."""


class Trainer(Protocol):
    """The driver calls `restore` if the run is resumed, then `advance` until the budget is
    spent, `check_health`, `checkpoint` and `weights` now and then between two advances, and at
    last `close`.
    """

    @property
    def figures(self) -> Mapping[str, str]:
        """The keys that `advance` reports, each with its label, in the order to show them."""

    @property
    def default_budget(self) -> Budget: ...

    @property
    def episodes(self) -> int:
        """Episodes or games since the run began. `restore` brings it back."""

    @property
    def steps(self) -> int:
        """Steps or moves since the run began. `restore` brings it back."""

    def advance(self, progress: Progress) -> Mapping[str, float] | None:
        """Do a little work, at best under 0.1 s, since the view is redrawn between calls.

        Figures that are returned become one row of the metrics, to which the driver adds
        `episode`, `steps`, `seconds` and `steps_per_second`. A row may leave figures out.
        """

    def checkpoint(self) -> Checkpoint:
        """All that resuming needs. The arrays are written at once, so they may be views."""

    def restore(self, checkpoint: Checkpoint) -> None:
        """A KeyError, ValueError or RuntimeError here means that the settings no longer fit."""

    def weights(self) -> Weights:
        """What an agent plays with. It may be averaged or distilled, unlike the checkpoint."""

    def check_health(self) -> None:
        """Raise a `DivergedError` unless the network's answers are fit to play by."""

    def demonstration(self) -> Iterator[Frame]:
        """For `--render`: endless play by the agent as it now is, or nothing if it cannot be shown.

        One frame is taken at each redraw. It must not change what is learned.
        """

    def close(self) -> None:
        """End any threads, processes and environments. It is called after an error too."""


def check_size(name: str, numbers: ArrayLike, limit: float = math.inf) -> None:
    if not (largest := float(np.abs(numbers).max(initial=0))) < limit:
        raise DivergedError(f"{name} is {largest:.3g}")
