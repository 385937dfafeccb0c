"""What a trainer must do to get the run folder, budgets, resuming and the live view.

A learning method is a package whose module `method` has three functions, and an entry in
`catalog.training.METHODS`. The task is the game's description.

    def presets(task) -> Mapping[str, Values]
    def settings(task, config: Config, overrides: Values) -> Settings
    def new_trainer(task, settings: Settings, resources: Resources) -> Trainer

`train` and `resume` both go through them. That module, this one and the driver import no torch.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from numbers import Real
from typing import NamedTuple, Protocol, Self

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
    steps: int | None = None
    """Training stops once it has passed them, at the end of a batch of games."""

    def __post_init__(self) -> None:
        amounts = [n for n in (self.episodes, self.minutes, self.steps) if n is not None]
        if len(amounts) != 1:
            raise InputError("give either --episodes or --minutes or --steps")
        if not (isinstance(amounts[0], Real) and 0 < amounts[0] < 1e12):
            raise InputError("--episodes or --minutes or --steps must be a number above 0")
        for name, kind in (("episodes", math.ceil), ("minutes", float), ("steps", math.ceil)):
            if (amount := getattr(self, name)) is not None:  # JSON takes no NumPy number.
                object.__setattr__(self, name, kind(amount))

    @classmethod
    def given(cls, episodes: int | None, minutes: float | None, steps: int | None) -> Self | None:
        return None if episodes is minutes is steps is None else cls(episodes, minutes, steps)

    def counted(self) -> tuple[str, float]:
        """The counter that measures it, and by how much that has to grow."""
        if self.minutes:
            return "seconds", 60 * self.minutes
        return ("episode", self.episodes) if self.episodes else ("steps", self.steps or 0)


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"
    MPS = "mps"


class Resources(NamedTuple):
    """Where the work is done. These are not settings, and a run does not store them."""

    workers: int | None = None
    scheduler: str | None = None
    device: str = Device.AUTO
    """Where the learner computes. Games are always played on processors."""

    def check_local(self, game: str) -> None:
        if self.scheduler:
            raise InputError(f"--scheduler is for self-play; {game} trains on local cores")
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
    """None unless the budget is episodes. A trainer that plays in batches should play no more."""
    seconds_left: float | None
    """None unless the budget is time."""
    should_stop: Callable[[], bool]
    """True once time is up or the user has asked. Long work polls it, from any thread."""
    steps_left: int | None = None
    """None unless the budget is steps."""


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

    def start_from(self, weights: Weights) -> None:
        """In place of a new network, before any advance. A KeyError or ValueError means no fit."""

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
