"""`play`, for any game: show its frames in the terminal, and record them."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from rich.live import Live

from plywise.cli import output
from plywise.errors import InputError
from plywise.files import replacing
from plywise.views.animation import Film, Frame

T = TypeVar("T")

HUMAN = "human"


def show_game(
    frames: Iterable[Frame], delay: float, record: Path | None, typed: bool = False
) -> None:
    """Show a game as it is played. Ctrl-C ends it early, and keeps the recording.

    A game that is left before its first move replaces no recording.

    Where a person's moves are `typed`, frames follow one another between the prompts. Otherwise
    each replaces the last, and a pipe or a file gets only the final one.
    """
    film = Film()
    try:
        with Live(console=output.console, auto_refresh=False, transient=True) as live:
            if typed or not output.console.is_terminal:
                live.stop()
            for frame in frames:
                film.add(frame)
                if typed:
                    output.console.print(frame.as_text())
                elif live.is_started:
                    live.update(frame.as_text(), refresh=True)
                    time.sleep(delay)
    except (KeyboardInterrupt, EOFError):
        pass
    if film.last and not typed:
        output.console.print(film.last.as_text())
    if record and (len(film) > 1 or not record.exists()) and film.last:
        with replacing(record) as draft:
            film.save(draft, delay)


def ask(prompt: str, understand: Callable[[str], T]) -> T:
    """Ask until `understand` accepts the answer. `q` ends the game, as end of input does."""
    while (answer := output.console.input(f"{prompt}: ", markup=False).strip()) != "q":
        try:
            return understand(answer)
        except InputError as error:
            output.report_error(str(error))
    raise EOFError
