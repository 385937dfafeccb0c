"""Where the games are played: in this process, on other cores, or on a Dask cluster."""

import logging
import multiprocessing
import signal
import time
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import Any, Protocol

from plywise.errors import PlywiseError
from plywise.learning.selfplay.games import Job, play_by_moves, play_games
from plywise.learning.selfplay.replay import Games

POLL_SECONDS = 0.05
CONNECT_SECONDS = 10
LOSSES_IN_A_ROW = 5
CLUSTER_LOSSES_IN_A_ROW = 2
"""Dask gives a job up only after it has killed several workers."""


class Workers(Protocol):
    def idle(self) -> int:
        """How many more jobs can start now."""

    def submit(self, job: Job) -> None: ...

    def poll(self) -> tuple[Job, Games | None] | None:
        """Wait a moment for a job to end. Its games are None if its worker was lost."""

    def close(self) -> None: ...


class ThisProcess:
    def __init__(self) -> None:
        self._running: tuple[Job, Generator[None, None, Games]] | None = None

    def idle(self) -> int:
        return self._running is None

    def submit(self, job: Job) -> None:
        self._running = job, play_by_moves(job)

    def poll(self) -> tuple[Job, Games] | None:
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
        self._free: deque[_Process] = deque()
        self._busy: deque[tuple[_Process, Job]] = deque()

    def idle(self) -> int:
        return self._count - len(self._busy)

    def submit(self, job: Job) -> None:
        while len(self._free) < self.idle():
            self._free.append(_Process())
        worker = self._free.popleft()
        self._busy.append((worker, job))
        with suppress(OSError):  # `poll` finds that the worker has died.
            worker.pipe.send(job)

    def poll(self) -> tuple[Job, Games | None] | None:
        worker, job = self._busy[0]
        try:
            if not worker.pipe.poll(POLL_SECONDS):
                return None
            result = worker.pipe.recv()
        except (EOFError, OSError):
            self._busy.popleft()[0].stop()
            self._losses += 1
            if self._losses >= LOSSES_IN_A_ROW + self._count:
                raise PlywiseError(
                    "the self-play workers keep dying; try fewer --workers. A Python script must "
                    'train under `if __name__ == "__main__":`'
                ) from None
            return job, None
        self._free.append(self._busy.popleft()[0])
        self._losses = 0
        if isinstance(result, Exception):
            raise result
        return job, result

    def close(self) -> None:
        for worker in [*self._free, *(worker for worker, _ in self._busy)]:
            worker.stop()


class _Process:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end,), daemon=True)
        self.process.start()
        far_end.close()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(pipe: Any) -> None:
    """Play jobs until the learner hangs up. Ctrl-C is the learner's to handle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError):
        while True:
            job = pipe.recv()
            try:
                result: Games | Exception = play_games(job)
            except Exception as error:
                result = error
            pipe.send(result)


class Cluster:
    """One job for each of the cluster's threads, or `limit` jobs. Workers may come and go."""

    def __init__(self, address: str, limit: int | None) -> None:
        if not find_spec("distributed"):
            raise PlywiseError("Dask is not installed: pip install 'plywise[cluster]'")
        import distributed

        self._dask: Any = distributed
        self._address, self._limit = address, limit
        self._jobs: dict[Any, Job] = {}
        self._losses, self._had_workers = 0, True
        try:
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise PlywiseError(f"{address}: cannot reach a Dask scheduler ({error})") from error

    def idle(self) -> int:
        with self._reporting_a_lost_scheduler():
            return max(1, self._limit or self._threads()) - len(self._jobs)

    def submit(self, job: Job) -> None:
        with self._reporting_a_lost_scheduler():
            self._jobs[self._client.submit(play_games, job, pure=False)] = job

    def poll(self) -> tuple[Job, Games | None] | None:
        """Dask itself plays a lost worker's job again on another, a few times."""
        with self._reporting_a_lost_scheduler():
            for future in self._jobs:
                if future.done():
                    job = self._jobs.pop(future)
                    return job, self._result(future)
            self._threads()
        time.sleep(POLL_SECONDS)
        return None

    def _threads(self) -> int:
        threads: int = sum(self._client.nthreads().values())
        if self._had_workers and not threads:
            logging.getLogger(__name__).warning("%s has no worker; waiting for one", self._address)
        self._had_workers = threads > 0
        return threads

    def _result(self, future: Any) -> Games | None:
        try:
            games: Games = future.result()
        except (self._dask.KilledWorker, self._dask.CancelledError) as error:
            self._losses += 1
            if self._losses < CLUSTER_LOSSES_IN_A_ROW:
                return None
            raise PlywiseError(
                f"{self._address}: the workers die at every job; their logs say why, and too "
                f"little memory is the usual cause. Dask says: {error}"
            ) from error
        except (ImportError, MemoryError, OSError, RuntimeError) as error:
            cause = f"{type(error).__name__}: {error}"
            raise PlywiseError(f"{self._address}: a worker failed with {cause}") from error
        self._losses = 0
        return games

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _reporting_a_lost_scheduler(self) -> Iterator[None]:
        """A client that has lost its scheduler fails in many ways, or just waits."""
        lost = PlywiseError(f"{self._address}: the scheduler has gone; the run can be resumed")
        try:
            yield
        except self._dask.comm.CommClosedError as error:
            raise lost from error
        finally:
            if self._client.status != "running":
                raise lost
