"""Playing the games on a Dask cluster."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from plywise.errors import PlywiseError
from plywise.learning.selfplay.games import play_games
from plywise.learning.selfplay.job import Harvest, Job
from plywise.learning.selfplay.workers import POLL_SECONDS

CONNECT_SECONDS = 10
LOSSES_IN_A_ROW = 2
"""Dask gives a job up only after it has killed several workers."""


def connect(address: str) -> Any:
    if not find_spec("distributed"):
        raise PlywiseError("Dask is not installed: pip install 'plywise[cluster]'")
    from distributed import Client

    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise PlywiseError(f"{address}: cannot reach a Dask scheduler ({error})") from error


class Cluster:
    """One job for each of the cluster's threads, or `limit` jobs. Workers may come and go."""

    def __init__(self, address: str, limit: int | None) -> None:
        self._client = connect(address)
        import distributed

        self._dask: Any = distributed
        self._address, self._limit = address, limit
        self._jobs: dict[Any, Job] = {}
        self._losses, self._had_workers = 0, True

    def idle(self) -> int:
        with self._reporting_a_lost_scheduler():
            return max(1, self._limit or self._threads()) - len(self._jobs)

    def submit(self, job: Job) -> None:
        with self._reporting_a_lost_scheduler():
            self._jobs[self._client.submit(play_games, job, pure=False)] = job

    def poll(self) -> tuple[Job, Harvest | None] | None:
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

    def _result(self, future: Any) -> Harvest | None:
        try:
            games: Harvest = future.result()
        except (self._dask.KilledWorker, self._dask.CancelledError) as error:
            self._losses += 1
            if self._losses < LOSSES_IN_A_ROW:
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
