"""Where the games are played on this machine: in this process, or on other cores."""

import pickle
from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, Protocol

from plywise.errors import PlywiseError
from plywise.learning.processes import Process
from plywise.learning.selfplay.games import play_by_moves, play_games
from plywise.learning.selfplay.job import Harvest, Job

POLL_SECONDS = 0.05
LOSSES_IN_A_ROW = 5


class Workers(Protocol):
    def idle(self) -> int:
        """How many more jobs can start now."""

    def submit(self, job: Job) -> None: ...

    def poll(self) -> tuple[Job, Harvest | None] | None:
        """Wait a moment for a job to end. Its games are None if its worker was lost."""

    def close(self) -> None: ...


class ThisProcess:
    def __init__(self) -> None:
        self._running: tuple[Job, Generator[None, None, Harvest]] | None = None

    def idle(self) -> int:
        return self._running is None

    def submit(self, job: Job) -> None:
        self._running = job, play_by_moves(job)

    def poll(self) -> tuple[Job, Harvest] | None:
        if self._running:
            job, moves = self._running
            try:
                next(moves)
            except StopIteration as end:
                self._running = None
                return job, end.value
        return None

    def close(self) -> None:
        self._running = None


class Processes:
    """Jobs are collected in the order that they began, so that a seed repeats its run."""

    def __init__(self, count: int) -> None:
        self._count, self._losses = count, 0
        self._free: deque[Process] = deque()
        self._busy: deque[tuple[Process, Job, Future[Any]]] = deque()
        self._waiters = ThreadPoolExecutor(count)

    def idle(self) -> int:
        return self._count - len(self._busy)

    def submit(self, job: Job) -> None:
        message = pickle.dumps((play_games, job))
        worker = self._free.popleft() if self._free else Process()
        self._busy.append((worker, job, self._waiters.submit(worker.ask, message)))

    def poll(self) -> tuple[Job, Harvest | None] | None:
        if not wait([self._busy[0][2]], POLL_SECONDS).done:
            return None
        worker, job, reply = self._busy.popleft()
        if (result := reply.result()) is None:
            worker.stop()
            self._losses += 1
            if self._losses >= LOSSES_IN_A_ROW + self._count:
                raise PlywiseError(
                    f"the self-play workers keep dying, the last with the status {worker.status}; "
                    "try fewer --workers"
                )
            return job, None
        self._free.append(worker)
        self._losses = 0
        if isinstance(result, Exception):
            raise result
        return job, result

    def close(self) -> None:
        for worker in [*self._free, *(worker for worker, *_ in self._busy)]:
            worker.stop()
        self._waiters.shutdown()
