"""Results go to standard output; progress and errors go to standard error."""

import json
import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.control import Control
from rich.segment import ControlType
from rich.text import Text

from plywise.errors import InputError
from plywise.files import write_keeping_old

T = TypeVar("T")

BAD_INPUT = 2

# Without markup, a file or an agent named `[red]` stays text.
console = Console(markup=False, highlight=False, emoji=False)
status = Console(markup=False, highlight=False, emoji=False, stderr=True)


def print_json(row: Mapping[str, object]) -> None:
    print(json.dumps(row, allow_nan=False), flush=True)


def printable(text: str) -> str:
    """A user's text with its control characters spelled out, so that no terminal obeys them."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def say(text: str) -> None:
    status.print(printable(text), soft_wrap=True)


@contextmanager
def counting(total: int) -> Iterator[Callable[..., None]]:
    """A bar, which each call moves on by one."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns, hidden = (
        (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()),
        not status.is_terminal,
    )
    with Progress(
        *columns, console=status, transient=True, disable=hidden, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda *_: bar.advance(task)


@contextmanager
def working() -> Iterator[Callable[[str], None]]:
    """A line about long work. A terminal redraws it, and a log gets it now and then."""
    pause = 0.2 if status.is_terminal else 3.0
    due, in_place = time.perf_counter() + pause, status.is_interactive

    def show(line: str) -> None:
        nonlocal due
        if time.perf_counter() >= due:
            due = time.perf_counter() + pause
            status.print(line, end="" if in_place else "\n", soft_wrap=True)
            status.control(Control.move_to_column(0))

    try:
        yield lambda line: show(line.ljust(60) if in_place else line)
    finally:
        status.control(Control((ControlType.ERASE_IN_LINE, 2)))


def ask(prompt: str, understand: Callable[[str], T]) -> T:
    """Ask until `understand` accepts the answer. `q` ends the game, as end of input does."""
    while (answer := console.input(f"{prompt}: ", markup=False).strip()) != "q":
        try:
            return understand(answer)
        except InputError as error:
            report_error(str(error))
    raise EOFError


def save_record(path: Path, text: str) -> None:
    """A record cannot be made again, so one that has this name already is kept."""
    if kept := write_keeping_old(path, text.encode()):
        say(f"What was in {path} is now in {kept}")


class _CompileNotice(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        logging.getLogger(record.name).removeHandler(self)
        status.print("Compiling for this machine. Later runs start at once.", style="dim")


def announce_compiling() -> None:
    """Tell a person, once, why a first run is slow."""
    if status.is_terminal:
        logger = logging.getLogger("plywise.compiled")
        logger.setLevel(logging.INFO)
        logger.addHandler(_CompileNotice())


def report_error(message: str, as_json: bool = False, **beside: object) -> None:
    status.print(Text.assemble(("error: ", "bold red"), printable(message)), soft_wrap=True)
    if as_json:
        print_json({"error": message, **beside})
