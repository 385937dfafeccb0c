"""One setting trained with several seeds: a run on each core, or on each of a cluster's threads."""

import os
import pickle
import tempfile
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from plywise.catalog import training
from plywise.catalog.description import Description
from plywise.errors import InputError, PlywiseError
from plywise.formats import runs
from plywise.formats.runs import Run
from plywise.formats.settings import Values
from plywise.learning.driver import catching_signals
from plywise.learning.processes import Process
from plywise.learning.selfplay.cluster import connect
from plywise.learning.selfplay.parcel import Parcel
from plywise.learning.trainer import Budget, Resources

POLL_SECONDS = 0.2


class Order(NamedTuple):
    game: str | Parcel
    """Its name; or for a cluster, which lacks a user's files, the rules themselves."""
    settings: Values
    budget: Budget | None
    method: str | None
    start: str | None
    device: str
    folder: Path
    recipe: str = ""


def train_seeds(
    order: Order,
    game: Description,
    count: int,
    resources: Resources,
    show: Callable[[Sequence[Path]], object],
) -> list[Run]:
    """The seeds go up from the settings' own, and the runs go in `order.folder`.

    `show` is called now and then with their folders. Ctrl-C saves those that have begun.
    """
    seeds = range(order.settings["seed"], order.settings["seed"] + count)
    orders = [
        order._replace(
            settings={**order.settings, "seed": seed}, folder=order.folder / f"seed-{seed}"
        )
        for seed in seeds
    ]
    folders = [each.folder for each in orders]
    if taken := [folder for folder in folders if folder.exists()]:
        raise InputError(f"{taken[0]}: it exists already; choose another --out or --seed")
    with ExitStack() as stack:
        stopping = stack.enter_context(catching_signals())
        if resources.scheduler:
            client = stack.enter_context(closing(connect(resources.scheduler)))
            work = lambda each: _on_a_cluster(client, each, game, stopping)  # noqa: E731
        else:
            work = _in_a_process
        at_once = resources.workers or (count if resources.scheduler else os.cpu_count() or 1)
        pool = stack.enter_context(ThreadPoolExecutor(at_once))
        jobs: list[Future[None]] = [pool.submit(work, each) for each in orders]
        while wait(jobs, POLL_SECONDS).not_done:
            show(folders)
            if stopping.is_set() or any(
                job.done() and not job.cancelled() and job.exception() for job in jobs
            ):
                stopping.set()
                pool.shutdown(wait=False, cancel_futures=True)
                for folder in filter(Path.exists, folders):
                    with suppress(InputError):
                        runs.open_run(folder).ask_to_stop()
                jobs = [job for job in jobs if not job.cancelled()]
    for job in jobs:
        job.result()
    return [runs.open_run(folder) for folder in folders if (folder / runs.HEADER).exists()]


def _train(order: Order) -> bool:
    game = order.game.game if isinstance(order.game, Parcel) else order.game
    resources = Resources(1, device=order.device)
    training.train(
        game,
        order.settings,
        order.budget,
        order.folder,
        method=order.method,
        start=order.start,
        recipe=order.recipe,
        resources=resources,
    )
    return True


def _in_a_process(order: Order) -> None:
    process = Process()
    try:
        result = process.ask(pickle.dumps((_train, order)))
    finally:
        process.stop()
    if result is None:
        raise PlywiseError(f"{order.folder}: its trainer died, with the status {process.status}")
    if isinstance(result, Exception):
        raise result


def _train_afar(order: Order) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        _train(order._replace(folder=Path(folder)))
        return {
            file.name: file.read_bytes()
            for file in Path(folder).iterdir()
            if file.name in runs.STORED
        }


def _on_a_cluster(client: Any, order: Order, game: Description, stopping: threading.Event) -> None:
    """A run comes back only once it is whole."""
    sent = order._replace(game=Parcel(game.game)) if getattr(game, "file", None) else order  # type: ignore[attr-defined]
    job = client.submit(_train_afar, sent, pure=False)
    while not job.done():
        if stopping.wait(POLL_SECONDS):
            return
    try:
        files = job.result()
    except PlywiseError:
        raise
    except Exception as error:  # Dask passes on whatever a worker raises.
        raise PlywiseError(
            f"{order.folder}: a worker failed with {type(error).__name__}: {error}"
        ) from error
    header = runs.header_of(files.pop(runs.HEADER))._replace(
        game=game.address or game.name, needs_game=not game.address
    )
    with runs.create_run(header, files.pop(runs.CONFIG).decode(), order.folder) as run:
        for name, data in files.items():
            run.write(name, data)
