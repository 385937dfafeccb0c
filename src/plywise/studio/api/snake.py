"""The Snake page's endpoint."""

from dataclasses import dataclass
from itertools import islice
from typing import cast

import numpy as np
from fastapi import APIRouter
from pydantic import Field

from plywise import catalog
from plywise.catalog import snake
from plywise.games.snake import Boards
from plywise.games.snake.boards import Point
from plywise.games.snake.rules import HEADING, MIN_SIZE, STRAIGHT, TURN_RIGHT
from plywise.planning.snake import Moves, Steering
from plywise.studio.api.common import AgentName, Body, Reply, Seed, resolve_agent
from plywise.views.snake import Scene, game_frames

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
    move: int
    """The heading of the step that led here. It differs only at a death."""
    food: Point | None
    steps: int
    score: int
    outcome: str
    values: list[float | None]
    """Q for left, straight and right; None for a move that is masked since it dies."""
    has_own_values: bool
    """A handwritten agent has none, and those are then of `best`."""


@router.post("/play")
def play(body: Play) -> list[Moment]:
    """The game after `headings`, and after each of the agent's further steps."""
    game = cast(snake.Snake, catalog.make(snake.NAME, {"size": body.size}))
    agent = game.steering(snake.SnakeAgent(resolve_agent(body.agent, snake.NAME, snake.AGENTS)))
    past = Boards([body.seed], body.size, None)
    for heading in map(int, body.headings):
        move = (heading - past.states[0, HEADING] + STRAIGHT) % 4
        past.step(np.array([move if move <= TURN_RIGHT else STRAIGHT]))
    noted = _Noted(agent, int(body.headings[-1:] or past.states[0, HEADING]))
    valuer = snake.valuer_for(agent)
    moments = []
    for frame in islice(
        game_frames(noted, past.seen_as(valuer.observation), valuer), body.ahead + 1
    ):
        position, values = cast(Scene, frame.as_text())
        more = {"score": position.score, "values": values, "move": noted.heading}
        more["has_own_values"] = valuer is noted.agent
        moments.append(Moment.model_validate(position._asdict() | more))
    return moments


@dataclass
class _Noted:
    """An agent, and the heading that it last chose."""

    agent: Steering
    heading: int
    observation = None

    def moves(self, boards: Boards) -> Moves:
        moves = self.agent.moves(boards)
        self.heading = int(boards.states[0, HEADING] + moves[0] - STRAIGHT) % 4
        return moves
