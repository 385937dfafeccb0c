"""Compiling ahead: each page's usual requests are made once, the open page's first."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Literal

from plywise.studio.api import blockblast, maze, snake, twoplayer
from plywise.studio.api.tables import Table

Page = Literal["blockblast", "maze", "snake", "go", "connect4", "training"]
Step = Callable[[], object]


def _think(game: Literal["go", "connect4"]) -> object:
    return list(
        twoplayer.thoughts(twoplayer.Think.model_validate({"game": game, "simulations": 2}))
    )


def _steps() -> list[tuple[Page, Step]]:
    return [
        (
            "blockblast",
            lambda: blockblast.solve(blockblast.Solve(layout=blockblast.start().example)),
        ),
        ("blockblast", lambda: blockblast.game(blockblast.Play.model_validate({}))),
        ("go", lambda: twoplayer.view(Table.model_validate({"game": "go", "moves": [0]}))),
        ("go", partial(_think, "go")),
        ("connect4", partial(_think, "connect4")),
        ("maze", lambda: maze.sweep(maze.Sweep.model_validate({"rows": ["S.G"]}))),
        ("snake", lambda: snake.play(snake.Play.model_validate({"ahead": 1}))),
        ("blockblast", lambda: blockblast.explain(blockblast.start().example)),
    ]


class WarmUp:
    """Numba compiles one thing at a time, so a request waits for one step of this at most."""

    def __init__(self) -> None:
        self._steps, self._lock = _steps(), threading.Lock()
        self._thread = threading.Thread(target=self._work, name="warm-up")
        self._thread.start()

    @property
    def is_done(self) -> bool:
        return not self._thread.is_alive()

    def hurry(self, page: Page) -> None:
        with self._lock:
            self._steps.sort(key=lambda step: step[0] != page)

    def stop(self) -> None:
        with self._lock:
            self._steps.clear()
        self._thread.join()

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._steps:
                    return
                _, step = self._steps.pop(0)
            step()
