"""Showing a run as it trains: live in a terminal or a notebook, and a line at a time in a log."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.live import Live

from plywise.learning.driver import Status, Watcher
from plywise.views import notebook, terminal
from plywise.views.animation import Frame
from plywise.views.training import figures_line, figures_panel

SECONDS_BETWEEN_REDRAWS, SECONDS_BETWEEN_UPDATES, SECONDS_BETWEEN_LOG_LINES = 0.08, 0.5, 10.0


@contextmanager
def progress(render: bool = False) -> Iterator[Watcher]:
    """With `render`, a terminal shows the agent playing too."""
    if notebook.is_open():
        yield _Cell().watch
    else:
        with Live(console=terminal.status, auto_refresh=False, transient=True) as live:
            yield _Terminal(live, render).watch


class _Cell:
    def __init__(self) -> None:
        self._output, self._last_shown = notebook.LiveOutput(), -math.inf

    def watch(self, status: Status) -> None:
        if status.done >= 1 or time.perf_counter() - self._last_shown >= SECONDS_BETWEEN_UPDATES:
            self._output.show(status.done, figures_line(status.run.figures, status.latest))
            self._last_shown = time.perf_counter()


class _Terminal:
    def __init__(self, live: Live, render: bool) -> None:
        self._live, self._render = live, render
        self._frames: Iterator[Frame] = iter(())
        self._last_shown = -math.inf

    def watch(self, status: Status) -> None:
        waited = time.perf_counter() - self._last_shown
        if waited == math.inf:
            terminal.say(f"Training in {status.run.path}. Ctrl-C saves and exits.")
            if self._render:
                self._frames = status.trainer.demonstration()
                if next(self._frames, None) is None:
                    terminal.say("This game has no picture for the terminal.")
        elif terminal.status.is_interactive and waited >= SECONDS_BETWEEN_REDRAWS:
            frame = next(self._frames, None)
            beside = frame.as_text() if frame else ""
            panel = figures_panel(status.run.figures, status.latest, status.done, beside)
            self._live.update(panel, refresh=True)
        elif waited >= SECONDS_BETWEEN_LOG_LINES:
            terminal.say(figures_line(status.run.figures, status.latest))
        else:
            return
        self._last_shown = time.perf_counter()
