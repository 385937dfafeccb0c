"""The maze page's endpoints."""

from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Literal

import numpy as np
from fastapi import APIRouter
from pydantic import Field

from plywise.catalog.maze.learning import learn_for
from plywise.catalog.maze.solving import Sweeps, solve_maze
from plywise.formats.maze import maze_text, parse_maze
from plywise.games.maze import ACTIONS, Cell, generate_maze
from plywise.studio.api.common import Body, Reply, Seed

router = APIRouter(prefix="/maze", tags=["Maze"])

MAX_SIDE = 31
MAX_EPISODES = 20_000

Row = Annotated[str, Field(pattern=r"^[#.SG]+$", max_length=MAX_SIDE)]


class Generate(Body):
    size: int = Field(ge=3, le=MAX_SIDE)
    seed: Seed = 0


class Drawing(Reply):
    rows: list[str]


class Drawn(Body):
    rows: list[Row] = Field(min_length=1, max_length=MAX_SIDE)
    # Nearer to 1 or more slippery, value iteration takes too many sweeps to keep them all.
    gamma: float = Field(1.0, ge=0, le=1, multiple_of=0.01)
    slip: float = Field(0.0, ge=0, le=0.5)
    cell: Cell | None = None


class Sweep(Drawn):
    sweep: int | None = Field(None, ge=0)
    """None, or any number past it, is the last."""


class Learn(Drawn):
    method: Literal["qlearning", "sarsa"] = "qlearning"
    episodes: int = Field(ge=0, le=MAX_EPISODES)
    seed: Seed = 0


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


class Table(Reply):
    values: list[list[float | None]]
    """None at a wall, and where no goal can be reached."""
    policy: list[list[str | None]]
    path: list[Cell]


class SweepReply(Table):
    """An arrow is the action that gave the cell its value. Only the last sweep has a path."""

    sweep: int
    last: int
    lowest: float
    """Of the final values, for one colour scale over all sweeps."""
    update: Update | None
    """How this sweep computed `cell` from the table before it."""


class Learned(Table):
    exact: Table
    lowest: float
    steps: int
    error: float
    """The mean distance from the exact values."""
    actions: dict[str, tuple[float, float | None]]
    """At `cell`: each one's learned value, and its exact one."""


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
    if not is_last:
        scene = replace(scene, policy=sweeps.scene(number - 1).policy if number else None)
    update = sweeps.update(number, body.cell).as_json() if body.cell and number else None
    place = {"sweep": number, "last": sweeps.last, "lowest": sweeps.scene(sweeps.last).lowest()}
    return SweepReply.model_validate(scene.as_json() | place | {"update": update})


@router.post("/learn")
def learn(body: Learn) -> Learned:
    """A table after that many episodes from nothing."""
    maze = parse_maze("\n".join(body.rows), body.slip)
    learned, exact, table, steps = learn_for(
        maze, body.method, body.episodes, body.gamma, body.seed
    )
    actions = {}
    if body.cell:
        true = (each.as_json()["value"] for each in exact.update(body.cell).actions)
        pairs = zip(table[maze.state_at(body.cell)].tolist(), true, strict=True)
        actions = dict(zip(ACTIONS, pairs, strict=True))
    known = np.isfinite(exact.values)
    return Learned.model_validate(
        learned.scene().as_json()
        | {"exact": exact.scene().as_json(), "lowest": exact.scene().lowest(), "steps": steps}
        | {"error": abs(learned.values[known] - exact.values[known]).mean(), "actions": actions}
    )


@lru_cache(maxsize=8)
def _sweeps(text: str, gamma: float, slip: float) -> Sweeps:
    return Sweeps(parse_maze(text, slip), gamma)
