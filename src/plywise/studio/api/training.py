"""The training page's endpoints."""

from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Depends, Request
from pydantic import Field

from plywise.errors import InputError
from plywise.formats import runs
from plywise.formats.runs import Run
from plywise.formats.weights import RUN_WEIGHTS
from plywise.planning.blockblast.goal import Goal
from plywise.studio.api.common import Question, Reply, Seed, find_run
from plywise.studio.trainers import Trainers

router = APIRouter(prefix="/runs", tags=["Training"])

Game = Literal["snake", "blockblast", "connect4", "go"]
MAX_MINUTES = 24 * 60
MAX_COMPARED = 6


class Name(Question):
    run: str = Field(max_length=300)


class Resume(Name):
    minutes: float = Field(gt=0, le=MAX_MINUTES)


class Start(Question):
    game: Game
    preset: Literal["default", "classic"] = "default"
    goal: Goal | None = None
    """For Block Blast."""
    minutes: float = Field(gt=0, le=MAX_MINUTES)
    seed: Seed = 0


class Curves(Question):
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
            playable=run.game in get_args(Game) and (run.path / RUN_WEIGHTS).exists(),
            figures=dict(run.figures),
            latest=dict(run.latest()),
        )
        for run in (*unwritten, *stored)
    ]
    return Runs(runs=listed, failures={path.name: why for path, why in trainers.failed().items()})


@router.post("/start")
def start(question: Start, trainers: Ours) -> Name:
    is_blockblast = question.game == "blockblast"
    if question.preset == "classic" if is_blockblast else question.goal:
        raise InputError("Block Blast has goals, and the other games have presets")
    with trainers.lock:
        trainers.check_room()
        run = Run(runs.new_folder(question.game), question.game, {})
        options: dict[str, object] = {
            "config": question.preset,
            "goal": question.goal,
            "out": run.path,
        }
        options |= {"minutes": str(question.minutes), "seed": str(question.seed)}
        words = [f"--{name}={value}" for name, value in options.items() if value]
        trainers.start(run, "train", question.game, *words)
    return Name(run=run.path.name)


@router.post("/resume")
def resume(question: Resume, trainers: Ours) -> Name:
    run = find_run(question.run)
    if run.game not in get_args(Game):  # Resuming it would run a Python file or import a module.
        raise InputError("resume this run from the command line")
    with trainers.lock:
        trainers.check_room()
        if run.in_use() or any(other.path == run.path for other in trainers.running()):
            raise InputError("this run is training already")
        trainers.start(run, "resume", str(run.path), f"--minutes={question.minutes}")
    return Name(run=question.run)


@router.post("/stop")
def stop(question: Name, trainers: Ours) -> Name:
    """Have the trainer save and exit."""
    started = [run for run in trainers.running() if run.path.name == question.run]
    trainers.stop(started[0] if started else find_run(question.run))
    return question


@router.post("/curves")
def curves(question: Curves) -> Chart:
    from plywise.studio.api.drawing import curves_svg  # Matplotlib is slow to import.

    found = list(map(find_run, question.runs))
    return Chart(svg=curves_svg(found, question.along, question.columns))
