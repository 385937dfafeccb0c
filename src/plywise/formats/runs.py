"""The run folder that every trainer shares. Nothing here needs torch.

Any process may read a run at any time, because each file but the metrics is replaced whole.
Only the holder of `Run.lock` writes.
"""

import json
import math
import os
import re
import shutil
import time
from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

import filelock
import numpy as np
from numpy.typing import NDArray

from plywise.errors import InputError, PlywiseError
from plywise.files import WriteError, remove_drafts, write_file
from plywise.formats.checkpoint import Checkpoint, read_checkpoint
from plywise.formats.text import decode, read_bytes
from plywise.formats.weights import RUN_WEIGHTS

FORMAT_VERSION = 2
RUNS = Path("runs")
MAX_HEADER_BYTES = 64_000
COUNTERS = {"episode", "steps", "seconds"}

HEADER = "run.json"
CONFIG = "config.yaml"
METRICS = "metrics.jsonl"
CHECKPOINT = "checkpoint.safetensors"
CURVES = "curves.png"
LOCK = ".lock"
STOP = ".stop"
TITLE = "title.txt"
TENSORBOARD = "tensorboard"
STORED = (HEADER, CONFIG, METRICS, CHECKPOINT, RUN_WEIGHTS, CURVES)

Row = Mapping[str, float]


class NewerFormatError(Exception):
    """Of a header."""


class Header(NamedTuple):
    game: str
    """As `make` takes it."""
    figures: Mapping[str, str] = MappingProxyType({})
    """The trainer's keys in the metrics, each with its label."""
    budget: Row = MappingProxyType({})
    """What `train` was given, for a run that has no checkpoint yet."""
    method: str | None = None
    """None is the game's usual one."""
    needs_game: bool = False
    """The game lives in no file, so `game` is only its name."""
    format: int = FORMAT_VERSION
    recipe: str = ""
    """The preset or the file that its settings came from."""


@dataclass(frozen=True)
class Run:
    path: Path
    header: Header

    @property
    def game(self) -> str:
        return self.header.game

    @property
    def figures(self) -> Mapping[str, str]:
        return self.header.figures

    @property
    def title(self) -> str:
        """What a person has called it, or else its folder's name."""
        with suppress(OSError, InputError):
            return decode(read_bytes(self.path / TITLE, MAX_HEADER_BYTES)).strip() or self.path.name
        return self.path.name

    def delete(self) -> None:
        """Whatever else is in its folder stays."""
        with self.lock():
            shutil.rmtree(self.path / TENSORBOARD, ignore_errors=True)
            for name in (*STORED, TITLE):
                (self.path / name).unlink(missing_ok=True)
        (self.path / LOCK).unlink(missing_ok=True)
        with suppress(OSError):
            self.path.rmdir()

    def curves(self) -> bytes | None:
        """As a PNG."""
        return (self.path / CURVES).read_bytes() if (self.path / CURVES).exists() else None

    def metrics(self, last_bytes: int | None = None) -> Iterator[Row]:
        """The rows so far, without any that is damaged or still being written."""
        with suppress(FileNotFoundError), (self.path / METRICS).open("rb") as lines:
            if last_bytes and lines.seek(max(0, lines.seek(0, os.SEEK_END) - last_bytes)):
                lines.readline()
            for line in lines:
                with suppress(ValueError, TypeError, AttributeError, OverflowError, RecursionError):
                    row = json.loads(line)
                    if row.keys() >= COUNTERS and all(map(math.isfinite, row.values())):
                        yield row

    def latest(self) -> Row:
        """Each figure's last value, from the end of the metrics alone."""
        latest: dict[str, float] = {}
        for row in self.metrics(last_bytes=20_000):
            latest |= row
        return latest

    def last_trained(self) -> float:
        """Seconds since the epoch."""
        files = [self.path / HEADER, self.path / CHECKPOINT]
        return max(file.stat().st_mtime for file in files if file.exists())

    def in_use(self) -> bool:
        """Whether a live trainer has this run. The system frees the lock of one that died."""
        try:
            with filelock.FileLock(self.path / LOCK, timeout=0):
                return False
        except OSError as error:  # Nobody trains in a folder that cannot be written.
            return isinstance(error, filelock.Timeout)

    def ask_to_stop(self) -> None:
        """Have the trainer save and exit. Unlike a signal, this works on every system."""
        (self.path / STOP).touch()

    def is_asked_to_stop(self) -> bool:
        return (self.path / STOP).exists()

    @contextmanager
    def lock(self) -> Iterator[None]:
        try:
            # The wait outlasts another process's look at `in_use`.
            held = filelock.FileLock(self.path / LOCK, timeout=0.5).acquire()
        except filelock.Timeout:
            raise PlywiseError(f"{self.path}: another trainer is using this run") from None
        with held:
            (self.path / STOP).unlink(missing_ok=True)
            remove_drafts(self.path)
            yield

    def checkpoint(self) -> Checkpoint | None:
        """None if the trainer was killed before it first saved."""
        if (self.path / CHECKPOINT).exists():
            return read_checkpoint(self.path / CHECKPOINT)
        if (self.path / RUN_WEIGHTS).exists():
            raise InputError(f"{self.path}: {CHECKPOINT} is missing, so the run cannot continue")
        return None

    def write(self, name: str, data: bytes) -> None:
        write_file(self.path / name, data)

    def add_metrics(self, row: Row) -> None:
        try:
            with (self.path / METRICS).open("ab") as file:
                file.write(json.dumps(row, allow_nan=False).encode() + b"\n")
        except OSError as error:
            raise WriteError(self.path / METRICS, error) from error

    def keep_metrics(self, rows: int) -> None:
        """Drop the rows after a checkpoint's: the work that they describe will be done again."""
        with (self.path / METRICS).open("a+b") as file:
            file.seek(0)
            file.truncate(sum(len(line) for line in islice(file, rows) if line.endswith(b"\n")))


def averaged(
    rows: Iterable[Row], keys: Collection[str], along: str, most: int
) -> dict[str, NDArray[np.float64]]:
    """Each figure's points, (along, value), as the means of at most that many stretches."""
    found = {key: array("d") for key in keys}
    for row in rows:
        for key in found.keys() & row.keys():
            found[key].extend((row[along], row[key]))
    curves = {key: np.reshape(numbers, (-1, 2)) for key, numbers in found.items() if numbers}
    return {
        key: np.array([part.mean(axis=0) for part in np.array_split(pairs, min(len(pairs), most))])
        for key, pairs in curves.items()
    }


@contextmanager
def create_run(header: Header, config: str, out: Path | None = None) -> Iterator[Run]:
    """Make a run in `out`, or in a new folder under `runs`, and hold its lock."""
    run = Run(out or new_folder(header.game), header)
    if run.path.is_file():
        raise InputError(f"{run.path}: this is a file, and a run needs a folder")
    run.path.mkdir(parents=True, exist_ok=True)
    with run.lock():
        if (run.path / HEADER).exists():
            raise InputError(f"{run.path}: holds a run already; resume it, or choose another --out")
        if taken := [name for name in STORED if (run.path / name).exists()]:
            raise InputError(f"{run.path}: a run would replace {taken[0]}; choose another --out")
        stored = header._asdict()
        run.write(CONFIG, config.encode())
        run.write(HEADER, json.dumps(stored, indent=2, default=dict).encode() + b"\n")
        yield run


def open_run(path: Path) -> Run:
    if not (path / HEADER).is_file():
        raise InputError(f"{path}: not a run folder; it has no {HEADER}")
    try:
        return Run(path, header_of(read_bytes(path / HEADER, MAX_HEADER_BYTES)))
    except NewerFormatError:
        raise InputError(f"{path}: written by a newer Plywise; upgrade to open it") from None
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"{path / HEADER}: damaged") from error


def header_of(data: bytes) -> Header:
    header = json.loads(data)
    if header["format"] > FORMAT_VERSION:
        raise NewerFormatError
    budget = {unit: float(n) for unit, n in dict(header.get("budget", {})).items()}
    if not budget.keys() <= {"episodes", "minutes", "steps"}:
        raise KeyError(budget)
    rest = header.get("method"), bool(header.get("needs_game")), header["format"]
    return Header(
        str(header["game"]), dict(header["figures"]), budget, *rest, str(header.get("recipe", ""))
    )


def list_runs(root: Path = RUNS) -> list[Run]:
    """The runs in `root` that can be opened, the most recently trained first."""
    runs = []
    for header in root.glob(f"*/{HEADER}"):
        with suppress(InputError):
            runs.append(open_run(header.parent))
    return sorted(runs, key=Run.last_trained, reverse=True)


def latest_run(root: Path = RUNS) -> Run:
    """The most recently trained run. One that cannot be opened is an error, and not passed over."""
    folders = [Run(header.parent, Header("")) for header in root.glob(f"*/{HEADER}")]
    if not folders:
        raise InputError(f"there is no run in {root.absolute()}; name a run folder")
    return open_run(max(folders, key=Run.last_trained).path)


def new_folder(game: str) -> Path:
    name = re.sub(r"\W+", "-", re.split(r"[/\\]", game)[-1]) + time.strftime("-%Y%m%d-%H%M%S")
    RUNS.mkdir(exist_ok=True)
    for attempt in count(1):
        folder = RUNS / (name if attempt == 1 else f"{name}-{attempt}")
        with suppress(FileExistsError):
            folder.mkdir()
            break
    return folder
