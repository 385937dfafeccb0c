"""One simulation at a time, by AlphaGo Zero's rule with nothing added."""

import math
from dataclasses import replace

import anyio
from fastapi import APIRouter, Request
from pydantic import Field

from plywise.catalog import twoplayer
from plywise.errors import InputError
from plywise.planning.search.analysis import Descent
from plywise.studio.api.common import Reply
from plywise.studio.api.twoplayer.game import Board, GameSoFar
from plywise.studio.api.twoplayer.playing import EdgeReply

router = APIRouter()

MAX_STEPS = 400
SHOWN_CHOICES = 4


class Step(GameSoFar):
    number: int = Field(ge=1, le=MAX_STEPS)
    """Which simulation of a new search."""


class Choice(EdgeReply):
    q: float
    """As the rule took it, also for a move with no visit."""
    u: float


class Level(Reply):
    choices: list[Choice]
    """The edges with the highest Q + U, as they were when one was selected, and that one."""
    taken: EdgeReply
    """The selected edge, after the backup."""
    exploration: float
    """c"""
    visits: int
    """ΣN"""
    others: int
    """How many more edges there are."""


class SimulationReply(Reply):
    path: list[Level]
    leaf: Board
    expanded: list[EdgeReply]
    value: float
    """The leaf's, for the player to move there."""
    exact: bool


@router.post("/simulation")
async def simulation(request: Request, body: Step) -> SimulationReply:
    """One simulation's three phases: select, expand, back up."""
    return await anyio.to_thread.run_sync(simulate, body, limiter=request.app.state.searches)


def simulate(body: Step) -> SimulationReply:
    position, rules = body.played().end, body.described()
    if position.is_over:
        raise InputError("the game is over")
    agent, evaluator = body.searcher(1, classic=True)
    if hasattr(evaluator, "afterstates"):  # It has no priors, and searches by another rule.
        evaluator = twoplayer.load_evaluator(rules, replace(agent, name=twoplayer.ROLLOUT))
    with rules.explaining_faults():
        analysis = twoplayer.new_analysis(position, evaluator, agent, MAX_STEPS)
        for _ in range(body.number):
            found = analysis.step()
    shown = {"leaf": Board.of(found.leaf), "expanded": found.expanded[:SHOWN_CHOICES]}
    return SimulationReply.model_validate(
        found._asdict() | shown | {"path": map(_level, found.path)}
    )


def _level(descent: Descent) -> Level:
    visits = sum(edge.visits for edge in descent.choices)
    choices = [
        Choice(
            **EdgeReply.model_validate(edge).model_dump(),
            q=edge.value if edge.visits else descent.unvisited,
            u=descent.exploration * edge.prior * math.sqrt(visits) / (1 + edge.visits),
        )
        for edge in descent.choices
    ]
    choices.sort(key=lambda c: (c.action != descent.taken.action, -c.q - c.u, -c.prior))
    return Level(
        choices=choices[:SHOWN_CHOICES],
        taken=EdgeReply.model_validate(descent.taken),
        exploration=descent.exploration,
        visits=visits,
        others=len(choices[SHOWN_CHOICES:]),
    )
