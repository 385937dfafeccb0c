"""Trainers that the studio starts. Each is the command line, in a process of its own."""

import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from plywise.errors import InputError
from plywise.formats.runs import Run

MAX_TRAINERS = 2


class _Child(NamedTuple):
    run: Run
    process: subprocess.Popen[bytes]
    log: IO[bytes]


class Trainers:
    def __init__(self) -> None:
        self._children: dict[Path, _Child] = {}
        self.lock = threading.Lock()
        """Held from `check_room` to `start`."""

    def running(self) -> list[Run]:
        """A new one is here before its folder has been written."""
        return [c.run for c in list(self._children.values()) if c.process.poll() is None]

    def is_training(self, run: Run) -> bool:
        return run.in_use() or any(other.path == run.path for other in self.running())

    def failed(self) -> dict[Path, str]:
        """The last line from each trainer that ended with an error."""
        failures = {}
        for path, child in list(self._children.items()):
            if child.process.poll():
                child.log.seek(0)
                lines = child.log.read().decode(errors="replace").strip().splitlines()
                failures[path] = lines[-1] if lines else "the trainer was killed"
        return failures

    def forget(self, name: str) -> None:
        """A trainer that has ended."""
        for path, child in list(self._children.items()):
            if path.name == name and child.process.poll() is not None:
                self._children.pop(path).log.close()

    def check_room(self) -> None:
        if len(self.running()) >= MAX_TRAINERS:
            raise InputError(f"the studio runs at most {MAX_TRAINERS} trainers; stop one first")

    def start(self, run: Run, *words: str) -> None:
        log = tempfile.TemporaryFile()  # noqa: SIM115  # It lasts as long as its child's entry.
        process = subprocess.Popen(
            [sys.executable, "-P", "-X", "utf8", "-m", "plywise", *words],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=log,
        )
        self._children[run.path] = _Child(run, process, log)

    def stop(self, run: Run) -> None:
        """Have the trainer save and exit, whoever started it."""
        run.ask_to_stop()
        if child := self._children.get(run.path):
            threading.Thread(target=_insist, args=[child]).start()

    def stop_all(self) -> None:
        for child in self._children.values():
            _insist(child)
            child.log.close()


def _insist(child: _Child) -> None:
    """A trainer that is still starting will clear an earlier request to stop."""
    while child.process.poll() is None:
        child.run.ask_to_stop()
        with suppress(subprocess.TimeoutExpired):
            child.process.wait(0.2)
