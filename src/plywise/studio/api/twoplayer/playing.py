"""A position as it is to be shown, and the search's thoughts on it."""

from collections.abc import AsyncIterable, Iterator
from typing import Annotated, Self

from fastapi import APIRouter, Depends, Request
from pydantic import Field

from plywise.catalog import twoplayer
from plywise.errors import InputError
from plywise.planning.search.analysis import Analysis, chance
from plywise.planning.search.levels import LEVELS
from plywise.planning.search.players import RESIGN, Effort
from plywise.studio.api.common import Reply, in_turns
from plywise.studio.api.twoplayer.game import Board, GameSoFar, without_mark

router = APIRouter()

MAX_SIMULATIONS = 6400
SLICE_SECONDS = 0.15


class Think(GameSoFar):
    simulations: int = Field(400, ge=1, le=MAX_SIMULATIONS)
    level: int | None = Field(None, ge=1, le=len(LEVELS))
    """In place of the simulations."""


class View(Reply):
    board: Board
    record_length: int
    recorded: int | None
    """The record's own next action here."""
    players: tuple[str, str] | None
    result: str
    """As the record gives it."""
    comment: str
    """The record's own words on this move."""
    komi_note: str | None
    """Which komi was taken and why, if the record does not plainly give it."""
    facts: dict[str, str]
    """Such as the komi and the prisoners."""
    stars: list[int]
    caution: str
    """Why the engine is not to be trusted here, if it is not."""
    has_territory: bool
    ownership: list[float] | None
    """Of a finished Go game: each point, from 1 for Black's to −1."""
    dead: list[int]


class EdgeReply(Reply):
    action: int
    move: str
    player: int
    visits: int
    total: float
    value: float
    prior: float
    worth: float
    """Q, or the exact value of a move that is proved."""


class Thought(Reply):
    simulations: int
    chance: float
    """The first player's chance of winning."""
    values: list[float]
    """Each player's, from −1 to 1; or a lone player's rewards to come."""
    moves: list[EdgeReply]
    line: list[str]
    ownership: list[float] | None
    choice: int | None = None
    """In the last thought: the action to play, or −2 to resign."""

    @classmethod
    def of(cls, analysis: Analysis, owners: list[float] | None) -> Self:
        moves, values = analysis.moves(), analysis.values.tolist()
        return cls(
            simulations=analysis.simulations,
            chance=chance(values[0]),
            values=values,
            moves=list(map(EdgeReply.model_validate, moves)),
            line=[edge.move for edge in analysis.line(moves[0])] if moves else [],
            ownership=owners,
        )


@router.post("/view")
def view(body: GameSoFar) -> View:
    record, played, rules = body.opened(), body.played(), body.described()
    with rules.explaining_faults():
        board, ending = Board.of(played.end), body.ending(played.end)
    if ending:
        board.over, board.status, board.legal = True, without_mark(ending.words), {}
    root, number = record.nodes[0] if record.nodes else None, len(played.turns)
    is_on_record = root is not None and not body.moves
    return View(
        board=board,
        record_length=len(record.turns),
        recorded=record.turns[number].action if is_on_record and record.turns[number:] else None,
        players=(root.text("PB"), root.text("PW")) if root else None,
        result=root.text("RE") if root else "",
        comment=record.nodes[number].text("C") if is_on_record else "",
        komi_note=record.komi_note,
        facts=rules.facts(played.end),
        stars=rules.star_points(),
        caution=rules.caution(played.end, twoplayer.Agent(body.agent)),
        has_territory=hasattr(played.end.game, "territory"),
        ownership=ending and ending.owners,
        dead=list(ending.dead) if ending else [],
    )


def thoughts(body: Think) -> Iterator[Thought]:
    """Bad input is refused here, before the reply begins."""
    position, rules = body.played().end, body.described()
    if position.is_over:
        raise InputError("the game is over")
    # Each move gets a seed of its own, or a weak level would have the same whims at every turn.
    whims = {"level": body.level, "seed": body.seed + position.length} if body.level else {}
    agent, evaluator = body.searcher(None if body.level else body.simulations, **whims)
    agent = agent.facing(evaluator)
    wanted = agent.effort.simulations

    def think() -> Iterator[Thought]:
        with rules.explaining_faults():
            analysis = twoplayer.new_analysis(rules.prepared(position), evaluator, agent, wanted)
            analysis.think(1)  # With no deadline, since it may have to compile.
            held = analysis.ownership()
            owners, before = None if held is None else held.ravel().tolist(), -1
            # A position that is proved won or lost stops gaining simulations.
            while before < (before := analysis.simulations) < wanted:
                analysis.think(wanted - before, SLICE_SECONDS)
                yield Thought.of(analysis, owners)
            last = Thought.of(analysis, owners)
            last.choice = rules.settle(analysis, Effort(min(wanted, 50)))
        yield last

    return think()


@router.post("/think", description=f"The search as it grows. A `choice` of {RESIGN} resigns.")
async def think(
    request: Request, growing: Annotated[Iterator[Thought], Depends(thoughts)]
) -> AsyncIterable[Thought]:
    async for thought in in_turns(request, growing):
        yield thought
