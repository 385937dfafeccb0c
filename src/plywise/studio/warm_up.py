"""Compiling ahead: each page's usual requests are made once, the open page's first."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from plywise.studio.api import blockblast, maze, snake
from plywise.studio.api.games import offered
from plywise.studio.api.twoplayer import playing

Step = Callable[[], object]


def _think(game: str) -> object:
    body = playing.Think.model_validate({"game": game, "simulations": 2})
    return playing.view(body), list(playing.thoughts(body))


def _steps() -> list[tuple[str, Step]]:
    def example() -> Any:
        return blockblast.start().example

    return [
        ("blockblast", lambda: blockblast.solve(blockblast.Solve(layout=example()))),
        ("blockblast", lambda: blockblast.game(blockblast.Play.model_validate({}))),
        (
            "go",
            lambda: playing.view(playing.Think.model_validate({"game": "go", "moves": [0]})),
        ),
        *((name, partial(_think, name)) for name, offer in offered().items() if offer.entry.rules),
        ("maze", lambda: maze.sweep(maze.Sweep.model_validate({"rows": ["S.G"]}))),
        ("maze", lambda: maze.learn(maze.Learn.model_validate({"rows": ["S.G"], "episodes": 1}))),
        ("snake", lambda: snake.play(snake.Play.model_validate({"ahead": 1}))),
        ("blockblast", lambda: blockblast.explain(example())),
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

    def hurry(self, page: str) -> None:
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
