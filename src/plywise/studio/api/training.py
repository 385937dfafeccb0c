"""The training page's endpoints."""

import json
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request
from pydantic import Field

from plywise.catalog import training
from plywise.errors import InputError
from plywise.formats import runs
from plywise.formats.runs import Run
from plywise.formats.settings import DEFAULT
from plywise.studio.api.common import Body, Reply, Seed, find_run
from plywise.studio.api.games import GameBody, page_of
from plywise.studio.api.run_summary import RunReply
from plywise.studio.trainers import Trainers

router = APIRouter(prefix="/runs", tags=["Training"])

MAX_MINUTES = 24 * 60
MAX_COMPARED = 6
MOST_POINTS = 150


Title = Annotated[str, Field(max_length=60, pattern=r"^[^\x00-\x1f]*$")]


class Name(Body):
    run: str = Field(max_length=300)


class Resume(Name):
    minutes: float = Field(gt=0, le=MAX_MINUTES)


class Rename(Name):
    title: Title


class Start(GameBody):
    title: Title = ""
    method: str | None = None
    preset: str = DEFAULT
    minutes: float = Field(gt=0, le=MAX_MINUTES)
    seed: Seed = 0


class Curves(Body):
    runs: list[str] = Field(min_length=1, max_length=MAX_COMPARED)
    along: Literal["seconds", "steps", "episode"] = "seconds"
    columns: int = Field(3, ge=1, le=4)


class Chart(Reply):
    svg: str


class Series(Reply):
    points: dict[str, dict[str, list[tuple[float, float]]]]
    """By run and by figure. Each point is the mean of a stretch of the metrics."""


class Runs(Reply):
    runs: list[RunReply]
    """The newest first."""
    failures: dict[str, str]


async def _trainers(request: Request) -> Trainers:
    trainers: Trainers = request.app.state.trainers
    return trainers


Ours = Annotated[Trainers, Depends(_trainers)]


@router.get("")
def list_runs(trainers: Ours) -> Runs:
    """Every run in `runs/`, the command line's too."""
    started, stored = {run.path: run for run in trainers.running()}, runs.list_runs()
    unwritten = [
        run for path, run in started.items() if all(path != other.path for other in stored)
    ]
    by_age = sorted(stored, key=lambda run: -(run.path / runs.HEADER).stat().st_mtime)
    listed = [RunReply.of(run, run.path in started or run.in_use()) for run in unwritten + by_age]
    return Runs(runs=listed, failures={path.name: why for path, why in trainers.failed().items()})


@router.post("/start")
def start(body: Start, trainers: Ours) -> Name:
    game = body.made()
    method = training.choose_method(game, body.method)
    if body.preset not in (presets := dict.fromkeys([DEFAULT, *method.code.presets(game)])):
        raise InputError(f"the preset must be {' or '.join(presets)}")  # And not a file.
    flags = {d.flag: getattr(game.options, d.name) for d in game.option_type.declared("train")}
    flags.pop("--set", None)
    flags |= {"--method": method.name, "--config": body.preset}
    with trainers.lock:
        trainers.check_room()
        run = Run(runs.new_folder(body.game), runs.Header(address := body.offer().address))
        if body.title:
            run.write(runs.TITLE, body.title.encode())
        flags |= {"--out": run.path, "--minutes": body.minutes, "--seed": body.seed}
        words = [f"{flag}={value}" for flag, value in flags.items() if value is not None]
        words += [f"--set={key}={json.dumps(value)}" for key, value in body.settings.items()]
        trainers.start(run, "train", address, *words)
    return Name(run=run.path.name)


@router.post("/resume")
def resume(body: Resume, trainers: Ours) -> Name:
    run = find_run(body.run)
    if not page_of(run.game):
        raise InputError("resume this run from the command line")
    with trainers.lock:
        trainers.check_room()
        if trainers.is_training(run):
            raise InputError("this run is training already")
        trainers.start(run, "resume", str(run.path), f"--minutes={body.minutes}")
    return Name(run=body.run)


@router.post("/stop")
def stop(body: Name, trainers: Ours) -> Name:
    """Have the trainer save and exit."""
    started = [run for run in trainers.running() if run.path.name == body.run]
    trainers.stop(started[0] if started else find_run(body.run))
    return body


@router.post("/rename")
def rename(body: Rename) -> Name:
    find_run(body.run).write(runs.TITLE, body.title.encode())
    return Name(run=body.run)


@router.post("/delete")
def delete(body: Name, trainers: Ours) -> Name:
    with trainers.lock:
        run = find_run(body.run)
        if trainers.is_training(run):
            raise InputError("this run is training; stop it first")
        run.delete()
        trainers.forget(body.run)
    return body


@router.post("/dismiss")
def dismiss(body: Name, trainers: Ours) -> Name:
    """Forget that its trainer failed."""
    trainers.forget(body.run)
    return body


@router.post("/series")
def series(body: Curves) -> Series:
    def points(run: Run) -> dict[str, list[tuple[float, float]]]:
        found = runs.averaged(run.metrics(), run.figures, body.along, MOST_POINTS)
        return {key: pairs.tolist() for key, pairs in found.items()}

    return Series(points={name: points(find_run(name)) for name in body.runs})


@router.post("/curves")
def curves(body: Curves) -> Chart:
    from plywise.studio.api.drawing import curves_svg  # Matplotlib is slow to import.

    found = list(map(find_run, body.runs))
    return Chart(svg=curves_svg(found, body.along, body.columns))
