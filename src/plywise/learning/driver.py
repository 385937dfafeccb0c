"""The one loop around every trainer: budgets, metrics, checkpoints and stopping."""

import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

from plywise.errors import InputError
from plywise.files import replacing
from plywise.formats import runs
from plywise.formats.checkpoint import Checkpoint
from plywise.formats.runs import Row, Run
from plywise.formats.weights import RUN_WEIGHTS
from plywise.learning.trainer import Budget, DivergedError, Progress, Trainer, check_size

SECONDS_BETWEEN_SAVES = 30.0
SECONDS_TO_FIRST_SAVE = 4.0
"""A young run is saved each time that its age doubles, so that it can be watched."""


class Status(NamedTuple):
    run: Run
    trainer: Trainer
    latest: Row
    """The counters, and the last value of each figure."""
    done: float
    """From 0 to 1: the share of the present budget that is spent."""


Watcher = Callable[[Status], object]
"""Called before the first advance and after each, so it has to be quick."""


class Driver:
    """One spell of training in a run whose lock the caller holds."""

    def __init__(self, run: Run, trainer: Trainer) -> None:
        self.run, self.trainer = run, trainer
        self.seconds, self.rows = 0.0, 0
        self.latest: dict[str, float] = {}
        self.unit, self.goal = "seconds", 0.0
        """Training ends when the counter `unit` reaches `goal`."""
        if checkpoint := run.checkpoint():
            self._restore(checkpoint)
        elif run.header.budget:
            first: dict[str, Any] = dict(run.header.budget)
            self.unit, self.goal = Budget(**first).counted()
        run.keep_metrics(self.rows)
        self.latest |= self._counters()

    def train(self, budget: Budget | None, watch: Watcher, tensorboard: bool = False) -> Status:
        """Without a budget, finish an interrupted one, or else spend the trainer's default."""
        if budget or self.latest[self.unit] >= self.goal:
            self.unit, more = (budget or self.trainer.default_budget).counted()
            self.goal = self.latest[self.unit] + more
        with ExitStack() as stack:
            interrupted = stack.enter_context(catching_signals())
            sinks: list[Callable[[Row], None]] = [self.run.add_metrics]
            if tensorboard:
                sinks.append(stack.enter_context(_tensorboard(self.run)))
            try:
                self.save()  # With the budget, which a killed trainer would otherwise forget.
                status = self._loop(interrupted, sinks, watch)
                self.save()
            except DivergedError as error:
                raise DivergedError(
                    f"{self.run.path}: training diverged ({error}). The last checkpoint is intact; "
                    f"lower the learning rate or the weight decay in {runs.CONFIG}, and resume"
                ) from error
            self._draw_curves()
        return status

    def _loop(
        self, interrupted: threading.Event, sinks: list[Callable[[Row], None]], watch: Watcher
    ) -> Status:
        origin = time.perf_counter() - self.seconds
        first, timed = self.latest[self.unit], self.unit == "seconds"
        last_save, last_row = self.seconds, self._counters()

        def should_stop() -> bool:
            out_of_time = timed and time.perf_counter() - origin >= self.goal
            return out_of_time or interrupted.is_set() or self.run.is_asked_to_stop()

        while True:
            stopping = should_stop()
            self.seconds = time.perf_counter() - origin
            self.latest |= self._counters()
            left = self.goal - self.latest[self.unit]
            done = 1 - left / (self.goal - first) if left > 0 else 1.0
            try:
                watch(status := Status(self.run, self.trainer, self.latest, done))
            except (Exception, SystemExit):  # As when the terminal has closed.
                self.save()
                raise
            if stopping or left <= 0:
                return status
            wait = min(SECONDS_BETWEEN_SAVES, max(SECONDS_TO_FIRST_SAVE, last_save))
            if self.seconds - last_save >= wait:
                self.save()
                last_save = self.seconds
            episodes, steps = (int(left) if self.unit == u else None for u in ("episode", "steps"))
            seconds = left if timed else None
            progress = Progress(1 - left / self.goal, episodes, seconds, should_stop, steps)
            figures = self.trainer.advance(progress)
            if figures is not None:
                self.seconds = time.perf_counter() - origin
                last_row = self._row(figures, last_row)
                self.latest |= last_row
                self.rows += 1
                for sink in sinks:
                    sink(last_row)

    def _counters(self) -> dict[str, float]:
        trainer = self.trainer
        return {"episode": trainer.episodes, "steps": trainer.steps, "seconds": self.seconds}

    def _row(self, figures: Mapping[str, float], previous: Row) -> dict[str, float]:
        row = self._counters()
        for key, value in figures.items():
            check_size(key, value)
            row[key] = float(value)
        elapsed = max(self.seconds - previous["seconds"], 1e-6)
        return row | {"steps_per_second": (row["steps"] - previous["steps"]) / elapsed}

    def save(self) -> None:
        """A checkpoint is replaced only by one that plays."""
        self.trainer.check_health()
        state, weights = self.trainer.checkpoint(), self.trainer.weights()
        for array in weights.arrays.values():
            check_size("a weight", array)
        sitting = {"rows": self.rows, "unit": self.unit, "goal": self.goal, "latest": self.latest}
        values = {"sitting": sitting, "trainer": state.values}
        self.run.write(runs.CHECKPOINT, Checkpoint(state.arrays, values).to_bytes())
        self.run.write(RUN_WEIGHTS, weights.to_bytes())

    def _restore(self, checkpoint: Checkpoint) -> None:
        try:
            sitting = checkpoint.values["sitting"]
            self.rows, self.unit, self.goal = sitting["rows"], sitting["unit"], sitting["goal"]
            self.latest, self.seconds = sitting["latest"], sitting["latest"]["seconds"]
            self.trainer.restore(Checkpoint(checkpoint.arrays, checkpoint.values["trainer"]))
        except (KeyError, ValueError, RuntimeError) as error:
            cause = (
                f"{runs.CONFIG} does not fit the checkpoint ({' '.join(str(error).split()):.200})"
            )
            raise InputError(f"{self.run.path}: {cause}; undo the change to it") from error

    def _draw_curves(self) -> None:
        from plywise.views.curves import curves_chart  # Matplotlib is slow to import.

        with replacing(self.run.path / runs.CURVES) as draft:
            curves_chart({self.run.game: self.run.metrics()}, self.run.figures).savefig(draft)


def hang_up_signals() -> list[int]:
    """What a closed terminal sends, unless this process was started to outlive it."""
    known = [getattr(signal, name) for name in ("SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    return [number for number in known if signal.getsignal(number) != signal.SIG_IGN]


@contextmanager
def catching_signals() -> Iterator[threading.Event]:
    """Turn Ctrl-C, SIGTERM and a hang-up into a request to stop. A second Ctrl-C does not wait."""
    interrupted = threading.Event()

    def request_stop(number: int, _: object) -> None:
        if interrupted.is_set() and number == signal.SIGINT:
            raise KeyboardInterrupt
        interrupted.set()

    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():  # Only it may set handlers.
            for number in (signal.SIGINT, signal.SIGTERM, *hang_up_signals()):
                stack.callback(signal.signal, number, signal.signal(number, request_stop))
        yield interrupted


@contextmanager
def _tensorboard(run: Run) -> Iterator[Callable[[Row], None]]:
    from tensorboard.summary import Writer  # type: ignore[import-untyped]

    writer = Writer(str(run.path / runs.TENSORBOARD))

    def add(row: Row) -> None:
        for key, value in row.items():
            writer.add_scalar(key, value, step=int(row["steps"]))

    try:
        yield add
    finally:
        writer.close()
