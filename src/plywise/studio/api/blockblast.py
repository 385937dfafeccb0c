"""The Block Blast page's endpoints. A cell is the number `8 * row + col`."""

from typing import Annotated, Self

import numpy as np
from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from plywise.catalog import blockblast
from plywise.catalog.blockblast import Plan, Setup, load_agent
from plywise.formats.blockblast import parse_position, position_json, rows
from plywise.games.blockblast import PIECES, Dealer, Game, Move, Puzzle, Rules, Step
from plywise.games.blockblast.board import unpack
from plywise.games.blockblast.game import ACTIONS
from plywise.games.blockblast.puzzle import MAX_COMBO
from plywise.planning.blockblast.goal import Goal
from plywise.planning.blockblast.lookahead import branches
from plywise.studio.api.common import AgentName, Body, Reply, Seed, resolve_agent

router = APIRouter(prefix="/blockblast", tags=["Block Blast"])

MAX_GAME_MOVES = 10_000
EXAMPLE = """
.###.##./#####..#/#..#.#.#/#....###/#..#####/####.#.#/#...#.#./#....#.#

###

#./#./##

##/##
"""
COMPARED = ("greedy", "dp3", "best")

Shape = Annotated[
    list[Annotated[str, Field(pattern=r"^[#.]{1,8}$")]], Field(min_length=1, max_length=8)
]


class Layout(Body):
    board: list[Annotated[str, Field(pattern=r"^[#.]{8}$")]] = Field(min_length=8, max_length=8)
    hand: tuple[Shape | None, Shape | None, Shape | None]
    combo: int = Field(0, ge=0, le=MAX_COMBO)
    counter: int = Field(0, ge=0, le=6)
    """Moves until the combo is lost; 0 for the end of this hand."""

    @classmethod
    def of(cls, position: Puzzle) -> Self:
        combo = {"combo": position.combo.length, "counter": position.combo.counter}
        return cls.model_validate(position_json(position) | combo)

    def position(self) -> Puzzle:
        hand = [_cells(shape) if shape else None for shape in self.hand]
        return Puzzle.from_arrays(_cells(self.board), hand).with_combo(self.combo, self.counter)


def _cells(shape: list[str]) -> list[list[bool]]:
    return [[mark == "#" for mark in row.ljust(8)] for row in shape]


class Start(Reply):
    example: Layout
    pieces: list[Shape]


class Reading(Reply):
    layout: Layout
    doubtful: tuple[int, ...] = ()
    problem: str | None = None
    """Why the reading may be wrong."""


class Placement(Reply):
    slot: int
    row: int
    col: int
    action: int
    lines: int
    points: int
    placed: list[int]
    cleared: list[int]

    @classmethod
    def of(cls, step: Step) -> Self:
        placed, cleared = (np.flatnonzero(unpack(w)).tolist() for w in (step.placed, step.cleared))
        outcome = {"lines": step.lines, "points": step.points, "action": step.move.action}
        return cls(**step.move._asdict(), **outcome, placed=placed, cleared=cleared)


class PlanReply(Reply):
    moves: list[Placement]
    layouts: list[Layout]
    """Before each move, and after the last."""
    complete: bool
    lines: int
    points: int
    risk: float | None
    """The chance that the next hand, from the uniform dealer, cannot be placed."""

    @classmethod
    def of(cls, plan: Plan) -> Self:
        positions = [plan.position, *(step.after for step in plan.steps)]
        details = {"moves": map(Placement.of, plan.steps), "layouts": map(Layout.of, positions)}
        return cls.model_validate(plan.as_json() | details)


class Solve(Body):
    layout: Layout
    agent: AgentName = "best"
    goal: Goal | None = None


class Solution(Reply):
    plans: list[PlanReply]
    """The best first."""
    placeable: bool
    """Whether some order places the whole hand."""


class BranchReply(Reply):
    moves: list[tuple[int, int, int]]
    rewards: list[int]
    value: float


class Explanation(Reply):
    branches: list[BranchReply]
    """Each legal action with the best play after it, by look-ahead to depth 3."""
    agents: dict[str, PlanReply]


class Play(Body):
    seed: Seed = 0
    dealer: Dealer = Dealer.PLAYABLE
    actions: list[Annotated[int, Field(ge=0, lt=ACTIONS)]] = Field([], max_length=MAX_GAME_MOVES)


class GameReply(Reply):
    layout: Layout
    totals: dict[str, int]
    legal: list[Placement]


@router.get("/start")
def start() -> Start:
    example = parse_position(EXAMPLE)
    return Start(example=Layout.of(example), pieces=[rows(piece) for piece in PIECES])


_BINARY = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


@router.post("/read", openapi_extra={"requestBody": {"required": True, "content": _BINARY}})
async def read(request: Request) -> Reading:
    """The position in a screenshot or a text file, sent as the body."""
    try:
        position, _ = await run_in_threadpool(blockblast.read_position, await request.body())
    except blockblast.DoubtfulReadingError as doubt:
        cells = tuple(np.flatnonzero(doubt.reading.doubtful).tolist())
        return Reading(
            layout=Layout.of(doubt.position), doubtful=cells, problem=doubt.reading.problem
        )
    return Reading(layout=Layout.of(position))


@router.post("/solve")
def solve(body: Solve) -> Solution:
    name = resolve_agent(body.agent, blockblast.NAME, blockblast.AGENTS)
    position = body.layout.position()
    plans = blockblast.solve(position, load_agent(name, Setup(goal=body.goal))(0))
    return Solution(plans=list(map(PlanReply.of, plans)), placeable=position.has_full_plan())


@router.post("/explain")
def explain(layout: Layout, goal: Goal | None = None) -> Explanation:
    position, setup = layout.position(), Setup(goal=goal)
    agents = {name: load_agent(name, setup)(0) for name in COMPARED}
    plans = {name: blockblast.solve(position, agent, count=1)[0] for name, agent in agents.items()}
    return Explanation(
        branches=[BranchReply.model_validate(branch) for branch in branches(position, 3)],
        agents={name: PlanReply.of(plan) for name, plan in plans.items()},
    )


@router.post("/game")
def game(body: Play) -> GameReply:
    """The game that the seed deals, after these actions."""
    played = Game(Rules(body.dealer), body.seed)
    for action in body.actions:
        played.advance(Move.from_action(action))
    position = played.position
    legal = [Placement.of(position.play(move)) for move in position.legal_moves()]
    return GameReply(layout=Layout.of(position), totals=played.totals, legal=legal)
