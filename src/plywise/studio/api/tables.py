"""A game of Go or Connect Four, as a request gives it and a reply shows it."""

from functools import lru_cache
from typing import Annotated, Literal, Self, cast

import numpy as np
from pydantic import Base64Bytes, Field

from plywise.catalog import twoplayer
from plywise.catalog.twoplayer import BEST, ROLLOUT, Agent
from plywise.errors import InputError
from plywise.formats.sgf import Record, read_sgf
from plywise.games.connect4 import ConnectFour
from plywise.games.go import SIZES, Go
from plywise.games.twoplayer import Position
from plywise.planning.evaluators import Judge
from plywise.planning.review import Turn
from plywise.studio.api.common import AgentName, Question, Reply, Seed, resolve_agent
from plywise.views.twoplayer import side_names, status_line

MAX_MOVES = 1200
MAX_SGF_BYTES = 500_000

_read_sgf = lru_cache(maxsize=8)(read_sgf)


class Table(Question):
    game: Literal["go", "connect4"]
    size: int = Field(9, ge=SIZES[0], le=SIZES[-1])
    komi: float = Field(7.5, ge=-100, le=100)
    sgf: Base64Bytes | None = Field(None, max_length=MAX_SGF_BYTES)
    """A Go record, which brings its own size and komi."""
    upto: int | None = Field(None, ge=0)
    """How many of the record's moves to play; None for all."""
    moves: list[Annotated[int, Field(ge=0)]] = Field([], max_length=MAX_MOVES)
    """Actions played after those."""
    agent: AgentName = BEST
    seed: Seed = 0

    def opened(self) -> Record:
        """The whole record, or else an empty game."""
        if self.game == "go" and self.sgf is not None:
            return _read_sgf(self.sgf)
        game = Go(self.size, self.komi) if self.game == "go" else ConnectFour()
        return Record([], Position.start(game))

    def played(self) -> Record:
        record = self.opened()
        turns = record.turns[: self.upto]
        position = record.end if turns == record.turns else record.turns[len(turns)].before
        for number, action in enumerate(self.moves, len(turns) + 1):
            if action not in np.flatnonzero(position.legal()):
                raise InputError(f"move {number} is not legal")
            turns.append(Turn(position, action))
            position = position.after(action)
        return Record(turns, position)

    def searcher(self, simulations: int) -> tuple[Agent, Judge]:
        name = resolve_agent(self.agent, self.game, (BEST, ROLLOUT))
        agent = Agent(name, simulations, seed=self.seed)
        rules = twoplayer.open_game(self.game)._replace(game=self.opened().end.game)
        return agent, twoplayer.load_judge(rules, agent)


class Board(Reply):
    rows: list[str]
    """From the top: `X` for the first player, `O` for the second, and `.`."""
    sides: tuple[str, str]
    to_play: int
    over: bool
    status: str
    last_move: int | None
    legal: dict[int, str]
    """Each legal action's name."""

    @classmethod
    def of(cls, position: Position) -> Self:
        game = cast(Go | ConnectFour, position.game)
        first, second = side_names(game)
        return cls(
            rows=game.rows(position.state),
            sides=(first.split()[0], second.split()[0]),  # Without the terminal's "(X)".
            to_play=position.to_play,
            over=position.is_over,
            status=status_line(position),
            last_move=position.moves[-1] if position.moves else None,
            legal={a: game.move_name(a) for a in np.flatnonzero(position.legal()).tolist()},
        )
