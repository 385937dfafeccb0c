"""One game, to watch as it is played, to look at afterwards, or to save."""

import base64
import io
import os
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Self

from rich.live import Live

from plywise.errors import InputError
from plywise.files import replacing
from plywise.views import terminal
from plywise.views.animation import Film, Frame
from plywise.views.notebook import as_text


class Played:
    def __init__(
        self,
        frames: Iterator[Frame],
        delay: float,
        typed: bool = False,
        record: Callable[[], tuple[str, str]] | None = None,
    ) -> None:
        """The game is played as its `frames` are taken. A person's moves may be `typed`.

        `record` gives a suffix, and the game so far as a file of that kind.
        """
        self._frames, self.delay, self._typed, self._record = frames, delay, typed, record
        self.film = Film()
        self.last_word: Callable[[], str] = str
        """What there is to say once it has ended or been left, beyond its last frame."""

    def finish(self) -> Self:
        """Play it out. Only a person's game is shown meanwhile."""
        if self._typed:
            self.show()
        for _ in self._filmed():
            pass
        return self

    def show(self) -> None:
        """Play it out in the terminal. Ctrl-C ends it early.

        Where moves are typed, frames follow one another between the prompts. Otherwise each
        replaces the last, and a pipe or a file gets only the final one.
        """
        console, live = (
            terminal.console,
            Live(console=terminal.console, auto_refresh=False, transient=True),
        )
        with suppress(KeyboardInterrupt, EOFError), closing(self._filmed()) as frames, live:
            if self._typed or not console.is_terminal:
                live.stop()
            for frame in frames:
                if self._typed:
                    console.print(frame.as_text())
                elif live.is_started:
                    live.update(frame.as_text(), refresh=True)
                    time.sleep(self.delay)
        if self.film.last and not self._typed:
            console.print(self.film.last.as_text())
        if self.last_word():
            console.print(self.last_word())

    def save(self, path: str | os.PathLike[str]) -> None:
        """As a GIF or as a record. A game that was left before any move replaces no file."""
        path, (suffix, text) = Path(path), self._record() if self._record else (".gif", "")
        if path.suffix.lower() not in (suffixes := dict.fromkeys((".gif", suffix))):
            raise InputError(f"{path}: the name must end in {' or '.join(suffixes)}")
        if not self.film.last or (len(self.film) == 1 and path.exists()):
            return
        if path.suffix.lower() == ".gif":
            with replacing(path) as draft, draft.open("wb") as file:
                self.film.write(file, self.delay)
        else:
            terminal.save_record(path, text)

    def __str__(self) -> str:
        last = as_text(self.film.last.as_text()) if self.film.last else ""
        return f"{last}\n{self.last_word()}".strip()

    __repr__ = __str__

    def _repr_html_(self) -> str:
        self.film.write(gif := io.BytesIO(), self.delay)
        data = base64.b64encode(gif.getvalue()).decode()
        return f'<img alt="The game" src="data:image/gif;base64,{data}">'

    def _filmed(self) -> Generator[Frame, None, None]:
        try:
            for frame in self._frames:
                self.film.add(frame)
                yield frame
        finally:
            if isinstance(self._frames, Generator):
                self._frames.close()
