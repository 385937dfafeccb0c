"""The maze page's endpoints."""

from functools import lru_cache
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from plywise.catalog.maze import Sweeps, generate_maze, maze_text, parse_maze, solve_maze
from plywise.games.maze import Cell
from plywise.studio.api.common import Body, Reply, Seed

router = APIRouter(prefix="/maze", tags=["Maze"])

MAX_SIDE = 31

Row = Annotated[str, Field(pattern=r"^[#.SG]+$", max_length=MAX_SIDE)]


class Generate(Body):
    size: int = Field(ge=3, le=MAX_SIDE)
    seed: Seed = 0


class Drawing(Reply):
    rows: list[str]


class Sweep(Body):
    rows: list[Row] = Field(min_length=1, max_length=MAX_SIDE)
    # Nearer to 1 or more slippery, value iteration takes too many sweeps to keep them all.
    gamma: float = Field(1.0, ge=0, le=1, multiple_of=0.01)
    slip: float = Field(0.0, ge=0, le=0.5)
    sweep: int | None = Field(None, ge=0)
    """None, or any number past it, is the last."""
    cell: Cell | None = None


class Outcome(Reply):
    cell: Cell
    chance: float
    value: float | None


class ActionValue(Reply):
    action: str
    reward: float
    outcomes: list[Outcome]
    value: float | None


class Update(Reply):
    cell: Cell
    gamma: float
    actions: list[ActionValue]


class SweepReply(Reply):
    sweep: int
    last: int
    values: list[list[float | None]]
    """None at a wall, and where no goal can be reached."""
    policy: list[list[str | None]]
    path: list[Cell]
    """Only at the last sweep."""
    lowest: float
    """Of the final values, for one colour scale over all sweeps."""
    update: Update | None
    """How this sweep computed `cell` from the table before it."""


@router.post("/generate")
def generate(body: Generate) -> Drawing:
    return Drawing(rows=maze_text(generate_maze(body.size, body.seed)).split())


@router.post("/sweep")
def sweep(body: Sweep) -> SweepReply:
    """One table of classic value iteration."""
    sweeps = _sweeps("\n".join(body.rows), body.gamma, body.slip)
    number = sweeps.last if body.sweep is None else min(body.sweep, sweeps.last)
    is_last = number == sweeps.last
    scene = solve_maze(sweeps.maze, sweeps.gamma).scene() if is_last else sweeps.scene(number)
    update = sweeps.update(number, body.cell).as_json() if body.cell and number else None
    place = {"sweep": number, "last": sweeps.last, "lowest": sweeps.scene(sweeps.last).lowest()}
    return SweepReply.model_validate(scene.as_json() | place | {"update": update})


@lru_cache(maxsize=8)
def _sweeps(text: str, gamma: float, slip: float) -> Sweeps:
    return Sweeps(parse_maze(text, slip), gamma)
