"""A turn-based game, as a request gives it and a reply shows it."""

from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Self

import numpy as np
from pydantic import Base64Bytes, Field

from plywise.catalog import twoplayer
from plywise.catalog.description import BEST
from plywise.catalog.twoplayer import ROLLOUT, Agent, TurnBased
from plywise.catalog.twoplayer.description import Ending
from plywise.errors import InputError
from plywise.formats.sgf import Record, read_sgf
from plywise.games.position import Position
from plywise.games.setup import GameKey
from plywise.games.twoplayer import appearance_of
from plywise.planning.search.evaluators import Evaluator
from plywise.planning.search.review import Turn
from plywise.studio.api.common import AgentName, Body, Reply, Seed, resolve_agent
from plywise.studio.api.games import GameBody
from plywise.views.twoplayer import last_steps, status_line

MAX_MOVES, MAX_GO_MOVES = 10_000, 1200
MAX_SGF_BYTES = 500_000

Actions = Annotated[list[Annotated[int, Field(ge=0)]], Field(max_length=MAX_MOVES)]

_read_sgf = lru_cache(maxsize=8)(read_sgf)
_RECENT: deque[tuple[object, Record]] = deque(maxlen=8)
"""Games as they were last replayed, since the next request is likely to go on from one."""


class Branch(Body):
    upto: int | None = Field(None, ge=0)
    """How many of the record's moves to play; None for all."""
    moves: Actions = Field([])
    """Actions played after those. The seed decides what chance does between them."""


class GameSoFar(GameBody, Branch):
    sgf: Base64Bytes | None = Field(None, max_length=MAX_SGF_BYTES)
    """A Go record, which brings its own size, komi and rules."""
    resigned: bool = False
    """By the player who is then to move."""
    corrections: Actions = Field([])
    """In a finished Go game: points whose chains are dead if they were judged alive, or back."""
    agent: AgentName = BEST
    seed: Seed = 0

    def described(self) -> TurnBased:
        """With a record's own settings, if there is one."""
        if not isinstance(rules := self.made(), TurnBased):
            raise InputError(f"{self.game} is not a turn-based game")
        is_recorded = self.sgf is not None and ".sgf" in rules.records
        return rules.with_game(_read_sgf(self.sgf).end.game) if is_recorded else rules

    def opened(self) -> Record:
        """The whole record, or else an empty game."""
        if ".sgf" in (rules := self.described()).records and self.sgf is not None:
            return _read_sgf(self.sgf)
        return Record([], _after_events(rules.first_position(), self.seed))

    def played(self, branch: Branch | None = None) -> Record:
        record, branch, rules = self.opened(), branch or self, self.described()
        if ".sgf" in rules.records and len(branch.moves) > MAX_GO_MOVES:
            raise InputError(f"a game of Go may have {MAX_GO_MOVES:,} moves here")
        turns = record.turns[: branch.upto]
        with rules.explaining_faults():
            own = _replayed(record.before_move(len(turns) + 1), branch.moves, self.seed, len(turns))
        return Record(turns + own.turns, own.end)

    def ending(self, end: Position) -> Ending | None:
        if end.is_over or end.is_too_long or self.resigned:
            return self.described().ending(end, True, self.corrections)
        return None

    def searcher(
        self, simulations: int | None, **more: int | bool | None
    ) -> tuple[Agent, Evaluator]:
        name = resolve_agent(self.agent, self.offer().address, (BEST, ROLLOUT))
        agent = Agent.of({"name": name, "simulations": simulations, "seed": self.seed, **more})
        return agent, twoplayer.load_evaluator(self.described(), agent)


def _after_events(position: Position, seed: int) -> Position:
    """The dice depend on the move's number, so that taking a move back does not roll them anew."""
    if not position.is_chance:
        return position
    return position.after_events(np.random.default_rng([seed, position.length]))


def _replayed(position: Position, actions: Sequence[int], seed: int, before: int) -> Record:
    key = GameKey(position.game), position.state.tobytes(), position.history, seed
    turns = list[Turn]()
    for known in (record for own, record in list(_RECENT) if own == key):
        pairs = zip(known.turns, actions, strict=False)
        shared = next((n for n, (turn, action) in enumerate(pairs) if turn.action != action), None)
        if (shared := min(len(known.turns), len(actions)) if shared is None else shared) > len(
            turns
        ):
            turns, position = known.turns[:shared], known.before_move(shared + 1)
    is_new = len(turns) < len(actions)
    for action in actions[len(turns) :]:
        if action not in position.options():
            raise InputError(f"move {before + len(turns) + 1} is not legal")
        turns.append(Turn(position, action))
        position = _after_events(position.after(action), seed)
    if is_new:
        _RECENT.appendleft((key, Record(turns, position)))
    return Record(turns, position)


class Board(Reply):
    style: str
    rows: list[str]
    """From the top: `X`, `O` and `.`; or for the style `text`, the game's own lines."""
    sides: list[str]
    to_play: int
    over: bool
    status: str
    last_move: int | None
    lately: str
    """The last move in words, and what chance has done since."""
    legal: dict[int, str]
    """Each legal action's name."""
    names: list[str]
    """Of each action that is a point or a column."""
    winning: list[int]
    """The cells that have won the game."""

    @classmethod
    def of(cls, position: Position) -> Self:
        game, looks = position.game, appearance_of(position.game)
        rows = looks.rows(position.state) if looks.rows else game.draw(position.state).splitlines()
        places = {"text": 0, "discs": len(rows and rows[0]), "stones": len(rows) ** 2}[looks.style]
        return cls(
            style=looks.style,
            rows=rows,
            sides=[without_mark(side) for side in looks.sides],
            to_play=position.to_play,
            over=position.is_over,
            status=without_mark(status_line(position)),
            last_move=position.moves[-1] if position.moves else None,
            lately=last_steps(position),
            legal={a: game.move_name(a) for a in np.flatnonzero(position.legal()).tolist()},
            names=list(map(game.move_name, range(places))),
            winning=looks.winning(position.state) if looks.winning and position.is_over else [],
        )


def without_mark(words: str) -> str:
    """The terminal needs to say which side is X."""
    return words.replace(" (X)", "").replace(" (O)", "")
