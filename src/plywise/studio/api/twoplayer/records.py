"""A whole game: reviewing it, and saving it."""

from collections.abc import AsyncIterable, Iterator, Sequence
from typing import Annotated, Self

from fastapi import APIRouter, Depends, Request
from pydantic import Field

from plywise.catalog import twoplayer
from plywise.errors import InputError
from plywise.formats.sgf import Record, commented_sgf, read_sgf
from plywise.formats.sgf.lines import Line, with_lines
from plywise.planning.search.analysis import Edge
from plywise.planning.search.review import MoveReview, mistakes
from plywise.studio.api.common import Body, Reply, in_turns
from plywise.studio.api.twoplayer.game import Branch, GameSoFar

router = APIRouter()

MAX_SIMULATIONS = 400
MAX_REVIEWED = 3000
MAX_VARIATIONS = 200


class Review(GameSoFar):
    simulations: int = Field(100, ge=1, le=MAX_SIMULATIONS)
    drawn: bool = True
    """Whether to send the chart."""


class Verdict(Body):
    number: int = Field(ge=1)
    move: str
    player: int
    chance: float
    """The first player's, after the move; a lone player's expected total."""
    loss: float
    better: str
    line: list[int] = Field(min_length=1, max_length=30)
    """The better action, and those that the search expects after it."""
    lead: float | None
    points: float | None

    @classmethod
    def of(cls, reviewed: MoveReview) -> Self:
        return cls(
            **{
                key: getattr(reviewed, key)
                for key in ("number", "move", "chance", "loss", "lead", "points")
            },
            player=reviewed.turn.before.to_play,
            better=reviewed.better[0].move,
            line=[edge.action for edge in reviewed.better],
        )

    def about(self, record: Record) -> MoveReview:
        game = record.end.game
        if self.number > len(record.turns) or not set(self.line) <= set(range(game.num_actions())):
            raise InputError("the verdicts are of another game")
        turn = record.turns[self.number - 1]
        moves = enumerate(self.line, turn.before.to_play)
        better = [Edge(a, game.move_name(a), n % 2, 0, 0.0, 0.0, 0.0, -1, 0) for n, a in moves]
        return MoveReview(self.number, turn, self.chance, self.loss, better, self.lead, self.points)


class Reviewed(Reply):
    done: int
    total: int
    verdicts: tuple[Verdict, ...] = ()
    """This and the rest are in the last object only."""
    mistakes: tuple[Verdict, ...] = ()
    chart: str | None = None
    """As SVG."""
    sgf: str | None = None


class Save(GameSoFar):
    variations: list[Branch] = Field([], max_length=MAX_VARIATIONS)
    verdicts: list[Verdict] = Field([])
    """From a review of these moves."""


class Saved(Reply):
    sgf: str


class Written(Reply):
    suffix: str
    text: str


def _reviewing(body: Review) -> Iterator[Reviewed]:
    record, (agent, evaluator) = _whole_game(body), body.searcher(body.simulations)
    total, rules = len(record.turns), body.described()
    if not 0 < total <= MAX_REVIEWED:
        raise InputError(f"a review takes 1 to {MAX_REVIEWED:,} moves, and there are {total:,}")

    def review() -> Iterator[Reviewed]:
        reviews: list[MoveReview] = []
        with rules.explaining_faults():
            for reviewed in twoplayer.review_game(rules, record, evaluator, agent):
                reviews.append(reviewed)
                yield Reviewed(done=len(reviews), total=total)
        last = Reviewed(
            done=total,
            total=total,
            verdicts=tuple(map(Verdict.of, reviews)),
            mistakes=tuple(map(Verdict.of, mistakes(reviews))),
            sgf=commented_sgf(record, reviews) if record.nodes else None,
        )
        if body.drawn:
            from plywise.studio.api.drawing import review_svg  # Matplotlib is slow to import.

            last.chart = review_svg(reviews, record.end.game)
        yield last

    return review()


@router.post("/review")
async def review(
    request: Request, progress: Annotated[Iterator[Reviewed], Depends(_reviewing)]
) -> AsyncIterable[Reviewed]:
    """Judge every move as far as the last of `moves` or, with none, the whole record."""
    async for reviewed in in_turns(request, progress):
        yield reviewed


@router.post("/save")
def save(body: Save) -> Written:
    """That same game: for Go as SGF, and else as the moves that `plywise solve` takes."""
    record, rules = _whole_game(body, body.variations), body.described()
    if not record.nodes:
        suffix, text = rules.write_record(record.end, (), "")
        return Written(suffix=suffix, text=text)
    reviews = [verdict.about(record) for verdict in body.verdicts]
    caution = rules.caution(record.end, twoplayer.Agent(body.agent))
    return Written(suffix=".sgf", text=commented_sgf(record, reviews, caution))


@router.post("/sgf")
def sgf(body: Save) -> Saved:
    if ".sgf" not in body.described().records:
        raise InputError("SGF is for Go")
    return Saved(sgf=save(body).text)


def _whole_game(body: GameSoFar, variations: Sequence[Branch] = ()) -> Record:
    played, rules = body.played(), body.described()
    if ".sgf" not in rules.records:
        return played
    if not (record := body.opened()).nodes:
        record = read_sgf(rules.write_record(record.end, (), "")[1].encode())

    def line(branch: Branch) -> Line:
        upto = len(record.turns[: branch.upto])
        return Line(upto, body.played(branch).turns[upto:])

    # A record that ends as it was opened keeps the result that its players gave it.
    ending = body.ending(played.end) if body.moves or body.resigned or body.corrections else None
    text = with_lines(
        record, line(body), list(map(line, variations)), ending.result if ending else ""
    )
    return read_sgf(text.encode())
