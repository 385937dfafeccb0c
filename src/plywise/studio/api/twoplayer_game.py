"""A two-player game, as a request gives it and a reply shows it."""

from functools import lru_cache
from typing import Annotated, Self

import numpy as np
from pydantic import Base64Bytes, Field

from plywise.catalog import twoplayer
from plywise.catalog.description import BEST
from plywise.catalog.twoplayer import ROLLOUT, Agent, TurnBased
from plywise.errors import InputError
from plywise.formats.sgf import Record, read_sgf
from plywise.games.position import Position
from plywise.games.twoplayer import appearance_of
from plywise.planning.search.evaluators import Evaluator
from plywise.planning.search.review import Turn
from plywise.studio.api.common import AgentName, Reply, Seed, resolve_agent
from plywise.studio.api.games import GameBody
from plywise.views.twoplayer import status_line

MAX_MOVES = 1200
MAX_SGF_BYTES = 500_000

_read_sgf = lru_cache(maxsize=8)(read_sgf)


class GameSoFar(GameBody):
    sgf: Base64Bytes | None = Field(None, max_length=MAX_SGF_BYTES)
    """A Go record, which brings its own size and komi."""
    upto: int | None = Field(None, ge=0)
    """How many of the record's moves to play; None for all."""
    moves: list[Annotated[int, Field(ge=0)]] = Field([], max_length=MAX_MOVES)
    """Actions played after those."""
    agent: AgentName = BEST
    seed: Seed = 0

    def described(self) -> TurnBased:
        """With a record's own settings, if there is one."""
        if not isinstance(rules := self.made(), TurnBased):
            raise InputError(f"{self.game} is not a two-player game")
        is_recorded = self.sgf is not None and ".sgf" in rules.records
        return rules.with_game(_read_sgf(self.sgf).end.game) if is_recorded else rules

    def opened(self) -> Record:
        """The whole record, or else an empty game."""
        if ".sgf" in (rules := self.described()).records and self.sgf is not None:
            return _read_sgf(self.sgf)
        return Record([], rules.first_position())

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

    def searcher(self, simulations: int) -> tuple[Agent, Evaluator]:
        name = resolve_agent(self.agent, self.game, (BEST, ROLLOUT))
        agent = Agent(name, simulations, seed=self.seed)
        return agent, twoplayer.load_evaluator(self.described(), agent)


class Board(Reply):
    style: str
    rows: list[str]
    """From the top: `X`, `O` and `.`; or for the style `text`, the game's own lines."""
    sides: tuple[str, str]
    to_play: int
    over: bool
    status: str
    last_move: int | None
    legal: dict[int, str]
    """Each legal action's name."""

    @classmethod
    def of(cls, position: Position) -> Self:
        game, looks = position.game, appearance_of(position.game)
        first, second = (side.partition(" (")[0] for side in looks.sides)  # Not the terminal's (X).
        return cls(
            style=looks.style,
            rows=looks.rows(position.state)
            if looks.rows
            else game.draw(position.state).splitlines(),
            sides=(first, second),
            to_play=position.to_play,
            over=position.is_over,
            status=status_line(position),
            last_move=position.moves[-1] if position.moves else None,
            legal={a: game.move_name(a) for a in np.flatnonzero(position.legal()).tolist()},
        )
