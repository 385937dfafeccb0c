"""The Snake page's endpoint."""

from itertools import islice
from typing import cast

import numpy as np
from fastapi import APIRouter
from pydantic import Field

from plywise.catalog import snake
from plywise.games.snake import Boards
from plywise.games.snake.boards import Point
from plywise.games.snake.rules import HEADING, MIN_SIZE, STRAIGHT, TURN_RIGHT
from plywise.studio.api.common import AgentName, Body, Reply, Seed, resolve_agent
from plywise.views.snake import Scene

router = APIRouter(prefix="/snake", tags=["Snake"])

MAX_SIZE = 20
MAX_STEPS = 100_000
MAX_AHEAD = 500


class Play(Body):
    agent: AgentName = "best"
    size: int = Field(snake.DEFAULT_SIZE, ge=MIN_SIZE, le=MAX_SIZE)
    seed: Seed = 0
    headings: str = Field("", pattern=r"^[0-3]*$", max_length=MAX_STEPS)
    """Each step so far: up, right, down or left. Turning right round goes straight on."""
    ahead: int = Field(0, ge=0, le=MAX_AHEAD)
    """How many more steps the agent is to play."""


class Moment(Reply):
    body: list[Point]
    """(x, y), from the head to the tail."""
    heading: int
    food: Point | None
    steps: int
    score: int
    outcome: str
    values: list[float | None]
    """Q for left, straight and right; None for a move that dies. A handwritten agent has no
    values of its own, and shows those of `best`."""


@router.post("/play")
def play(body: Play) -> list[Moment]:
    """The game after `headings`, and after each of the agent's further steps."""
    agent = snake.load_agent(resolve_agent(body.agent, snake.NAME, snake.AGENTS))
    past = Boards([body.seed], body.size, None)
    for heading in map(int, body.headings):
        move = (heading - past.states[0, HEADING] + STRAIGHT) % 4
        past.step(np.array([move if move <= TURN_RIGHT else STRAIGHT]))
    frames = islice(snake.play_on(agent, past), body.ahead + 1)
    scenes = (cast(Scene, frame.as_text()) for frame in frames)
    return [
        Moment.model_validate(position._asdict() | {"score": position.score, "values": values})
        for position, values in scenes
    ]
