"""The endpoints of the two-player games' page. Searches stream, one JSON object to a line."""

from collections.abc import AsyncIterable, AsyncIterator, Iterator
from typing import Annotated, Self, TypeVar

import anyio
from fastapi import APIRouter, Depends, Request
from pydantic import Field

from plywise.catalog import twoplayer
from plywise.errors import InputError
from plywise.formats.sgf import Record, commented_sgf, read_sgf, write_sgf
from plywise.planning.search.analysis import Analysis, chance
from plywise.planning.search.players import RESIGN, Effort
from plywise.planning.search.review import MoveReview, mistakes
from plywise.studio.api.common import Reply
from plywise.studio.api.twoplayer_game import Board, GameSoFar

T = TypeVar("T")

router = APIRouter(prefix="/twoplayer", tags=["Two-player games"])

MAX_SIMULATIONS = 6400
MAX_STEPS = 400
SLICE_SECONDS = 0.15
SHOWN_CHOICES = 3


class Think(GameSoFar):
    simulations: int = Field(400, ge=1, le=MAX_SIMULATIONS)


class Step(GameSoFar):
    number: int = Field(ge=1, le=MAX_STEPS)
    """Which simulation of a new search."""


class Review(GameSoFar):
    simulations: int = Field(100, ge=1, le=MAX_STEPS)


class View(Reply):
    board: Board
    record_length: int
    players: tuple[str, str] | None
    comment: str
    """The record's own words on this move."""
    komi_note: str | None
    """Which komi was taken and why, if the record does not plainly give it."""
    has_territory: bool
    ownership: list[float] | None
    """Of a finished Go game: each point, from 1 for Black's to −1."""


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
    moves: list[EdgeReply]
    line: list[str]
    ownership: list[float] | None
    choice: int | None = None
    """In the last thought: the action to play, or −2 to resign."""

    @classmethod
    def of(cls, analysis: Analysis, owners: list[float] | None) -> Self:
        moves = analysis.moves()
        return cls(
            simulations=analysis.simulations,
            chance=chance(analysis.value * (1 - 2 * analysis.position.to_play)),
            moves=list(map(EdgeReply.model_validate, moves)),
            line=[edge.move for edge in analysis.line(moves[0])] if moves else [],
            ownership=owners,
        )


class Level(Reply):
    choices: list[EdgeReply]
    """The leading edges as they were when one was selected, and that one."""
    taken: EdgeReply
    """The selected edge, after the backup."""


class SimulationReply(Reply):
    path: list[Level]
    leaf: Board
    expanded: list[EdgeReply]
    value: float
    """The leaf's, for the player to move there."""
    exact: bool


class MoveReply(Reply):
    number: int
    move: str
    player: int
    chance: float
    loss: float
    better: str

    @classmethod
    def of(cls, reviewed: MoveReview) -> Self:
        named = {"move": reviewed.move, "better": reviewed.better[0].move}
        player = {"player": reviewed.turn.before.to_play}
        return cls.model_validate(reviewed._asdict() | named | player)


class Reviewed(Reply):
    done: int
    total: int
    verdicts: tuple[MoveReply, ...] = ()
    """This and the rest are in the last object only."""
    mistakes: tuple[MoveReply, ...] = ()
    chart: str | None = None
    """As SVG."""
    sgf: str | None = None


class Saved(Reply):
    sgf: str


@router.post("/view")
def view(body: GameSoFar) -> View:
    record, played = body.opened(), body.played()
    board, owners, players, comment = Board.of(played.end), None, None, ""
    if board.over:
        rules = body.described()
        board.status = rules.ending(played.end, between_people=True).words
        owners = rules.final_owners(played.end)
    if record.nodes:
        players = record.nodes[0].text("PB"), record.nodes[0].text("PW")
        comment = "" if body.moves else record.nodes[len(played.turns)].text("C")
    return View(
        board=board,
        record_length=len(record.turns),
        players=players,
        comment=comment,
        komi_note=record.komi_note,
        has_territory=hasattr(played.end.game, "territory"),
        ownership=owners,
    )


def thoughts(body: Think) -> Iterator[Thought]:
    """Bad input is refused here, before the reply begins."""
    position, (agent, evaluator) = body.played().end, body.searcher(body.simulations)
    if position.is_over:
        raise InputError("the game is over")

    def think() -> Iterator[Thought]:
        analysis = twoplayer.new_analysis(
            body.described().prepared(position), evaluator, agent, body.simulations
        )
        analysis.think(1)  # With no deadline, since it may have to compile.
        held = analysis.ownership()
        owners, before = None if held is None else held.ravel().tolist(), -1
        # A position that is proved won or lost stops gaining simulations.
        while before < (before := analysis.simulations) < body.simulations:
            analysis.think(body.simulations - before, SLICE_SECONDS)
            yield Thought.of(analysis, owners)
        last = Thought.of(analysis, owners)
        last.choice = body.described().settle(analysis, Effort(min(body.simulations, 50)))
        yield last

    return think()


@router.post("/think", description=f"The search as it grows. A `choice` of {RESIGN} resigns.")
async def think(
    request: Request, growing: Annotated[Iterator[Thought], Depends(thoughts)]
) -> AsyncIterable[Thought]:
    async for thought in _in_turns(request, growing):
        yield thought


@router.post("/simulation")
async def simulation(request: Request, body: Step) -> SimulationReply:
    """One simulation's three phases: select, expand, back up."""
    return await anyio.to_thread.run_sync(_simulate, body, limiter=request.app.state.searches)


def _simulate(body: Step) -> SimulationReply:
    position, (agent, evaluator) = body.played().end, body.searcher(1)
    if position.is_over:
        raise InputError("the game is over")
    analysis = twoplayer.new_analysis(position, evaluator, agent, MAX_STEPS)
    for _ in range(body.number):
        found = analysis.step()
    path = [
        {
            "choices": [
                edge
                for rank, edge in enumerate(level.choices)
                if rank < SHOWN_CHOICES or edge.action == level.taken.action
            ],
            "taken": level.taken,
        }
        for level in found.path
    ]
    shown = {"path": path, "leaf": Board.of(found.leaf), "expanded": found.expanded[:SHOWN_CHOICES]}
    return SimulationReply.model_validate(found._asdict() | shown)


def _reviewing(body: Review) -> Iterator[Reviewed]:
    record, (agent, evaluator) = _whole_game(body), body.searcher(body.simulations)
    total = len(record.turns)
    if not total:
        raise InputError("there are no moves to review")

    def review() -> Iterator[Reviewed]:
        from plywise.studio.api.drawing import review_svg  # Matplotlib is slow to import.

        reviews: list[MoveReview] = []
        for reviewed in twoplayer.review_game(body.described(), record, evaluator, agent):
            reviews.append(reviewed)
            yield Reviewed(done=len(reviews), total=total)
        yield Reviewed(
            done=total,
            total=total,
            verdicts=tuple(map(MoveReply.of, reviews)),
            mistakes=tuple(map(MoveReply.of, mistakes(reviews))),
            chart=review_svg(reviews, record.end.game),
            sgf=commented_sgf(record, reviews) if record.nodes else None,
        )

    return review()


@router.post("/review")
async def review(
    request: Request, progress: Annotated[Iterator[Reviewed], Depends(_reviewing)]
) -> AsyncIterable[Reviewed]:
    """Judge every move of the record or, without one, of `moves`."""
    async for reviewed in _in_turns(request, progress):
        yield reviewed


@router.post("/sgf")
def save(body: GameSoFar) -> Saved:
    """The Go record or, without one, the game of `moves`."""
    if ".sgf" not in body.described().records:
        raise InputError("SGF is for Go")
    return Saved(sgf=commented_sgf(_whole_game(body), []))


def _whole_game(body: GameSoFar) -> Record:
    if body.sgf is not None:
        return body.opened()
    played, rules = body.played(), body.described()
    if ".sgf" not in rules.records:
        return played
    ending = played.end.is_over and rules.ending(played.end, between_people=True)
    return read_sgf(write_sgf(played.end, {"RE": ending.result} if ending else {}).encode())


async def _in_turns(request: Request, work: Iterator[T]) -> AsyncIterator[T]:
    """Do each slice on a search thread. The work ends when its client goes."""
    limiter = request.app.state.searches
    while item := await anyio.to_thread.run_sync(lambda: next(work, None), limiter=limiter):
        yield item
