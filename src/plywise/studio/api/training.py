"""The training page's endpoints."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request
from pydantic import Field

from plywise.catalog import training
from plywise.errors import InputError
from plywise.formats import runs
from plywise.formats.runs import Run
from plywise.formats.settings import DEFAULT
from plywise.formats.weights import RUN_WEIGHTS
from plywise.studio.api.common import Body, Reply, Seed, find_run
from plywise.studio.api.games import GameBody, with_pages
from plywise.studio.trainers import Trainers

router = APIRouter(prefix="/runs", tags=["Training"])

MAX_MINUTES = 24 * 60
MAX_COMPARED = 6


class Name(Body):
    run: str = Field(max_length=300)


class Resume(Name):
    minutes: float = Field(gt=0, le=MAX_MINUTES)


class Start(GameBody):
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


class RunReply(Reply):
    name: str
    game: str
    active: bool
    playable: bool
    """It has weights, for a game with a page. Only such a run is resumed from here."""
    figures: dict[str, str]
    latest: dict[str, float]


class Runs(Reply):
    runs: list[RunReply]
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
    listed = [
        RunReply(
            name=run.path.name,
            game=run.game,
            active=run.path in started or run.in_use(),
            playable=run.game in with_pages() and (run.path / RUN_WEIGHTS).exists(),
            figures=dict(run.figures),
            latest=dict(run.latest()),
        )
        for run in (*unwritten, *stored)
    ]
    return Runs(runs=listed, failures={path.name: why for path, why in trainers.failed().items()})


@router.post("/start")
def start(body: Start, trainers: Ours) -> Name:
    game = body.made()
    method = training.choose_method(game, body.method)
    if body.preset not in (presets := dict.fromkeys([DEFAULT, *method.code.presets(game)])):
        raise InputError(f"the preset must be {' or '.join(presets)}")  # And not a file.
    flags = {d.flag: getattr(game.options, d.name) for d in game.option_type.declared("train")}
    flags |= {"--method": method.name, "--config": body.preset}
    with trainers.lock:
        trainers.check_room()
        run = Run(runs.new_folder(body.game), runs.Header(body.game))
        flags |= {"--out": run.path, "--minutes": body.minutes, "--seed": body.seed}
        words = [f"{flag}={value}" for flag, value in flags.items() if value not in (None, {})]
        trainers.start(run, "train", body.game, *words)
    return Name(run=run.path.name)


@router.post("/resume")
def resume(body: Resume, trainers: Ours) -> Name:
    run = find_run(body.run)
    if run.game not in with_pages():
        raise InputError("resume this run from the command line")
    with trainers.lock:
        trainers.check_room()
        if run.in_use() or any(other.path == run.path for other in trainers.running()):
            raise InputError("this run is training already")
        trainers.start(run, "resume", str(run.path), f"--minutes={body.minutes}")
    return Name(run=body.run)


@router.post("/stop")
def stop(body: Name, trainers: Ours) -> Name:
    """Have the trainer save and exit."""
    started = [run for run in trainers.running() if run.path.name == body.run]
    trainers.stop(started[0] if started else find_run(body.run))
    return body


@router.post("/curves")
def curves(body: Curves) -> Chart:
    from plywise.studio.api.drawing import curves_svg  # Matplotlib is slow to import.

    found = list(map(find_run, body.runs))
    return Chart(svg=curves_svg(found, body.along, body.columns))
