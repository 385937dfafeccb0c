"""A game in progress, for plain Python."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import NDArray

from plywise.chance import CHANCE
from plywise.errors import InputError
from plywise.games.setup import GameKey
from plywise.games.twoplayer import (
    LONGEST_LIMIT,
    Extras,
    Game,
    Mask,
    Planes,
    State,
    event_name,
    events_of,
    for_each_player,
    players_of,
    start_of,
    value_count,
)

SHORTEST_LIMIT, LONGEST_ALONE = 1_000, 100_000
RANDOM_GAMES_IN_A_LIMIT, RANDOM_GAMES_ALONE = 10, 1_000


@dataclass(frozen=True, eq=False)
class Position:
    """Playing a move, or an event where it is chance's turn, gives a new position."""

    game: Game
    state: State
    history: tuple[int, ...] = ()
    """Each move, and `~event` for each event."""
    events: int = 0
    """How many of those are events."""
    score: float = 0.0
    """The rewards so far, in a game for one."""

    @classmethod
    def start(cls, game: Game) -> Self:
        return cls(game, start_of(game))

    @classmethod
    def of(cls, other: "Position") -> Self:
        return cls(other.game, other.state, other.history, other.events, other.score)

    @property
    def moves(self) -> tuple[int, ...]:
        return tuple(step for step in self.history if step >= 0) if self.events else self.history

    @property
    def length(self) -> int:
        """In moves."""
        return len(self.history) - self.events

    @cached_property
    def to_play(self) -> int:
        """A player, from 0, or `CHANCE`."""
        return int(self.game.to_play(self.state))

    @cached_property
    def is_over(self) -> bool:
        return bool(self.game.outcome(self.state)[0])

    @property
    def is_chance(self) -> bool:
        return self.to_play == CHANCE and not self.is_over

    @property
    def is_too_long(self) -> bool:
        """Whether the game is to be stopped, since it may never end."""
        return is_too_long(self.game, self.length) or self.events >= 100 * LONGEST_ALONE

    def payoffs(self) -> NDArray[np.float64]:
        """The finished game's value for each player, apart from rewards."""
        out = np.zeros(value_count(self.game))
        getattr(type(self.game), "payoffs", Extras.payoffs)(self.game, self.state, out)
        return for_each_player(self.game, out)

    def result(self, player: int) -> float:
        return float(self.payoffs()[player])

    @property
    def total(self) -> float:
        """A lone player's rewards so far, and the end's value."""
        return self.score + (self.result(0) if self.is_over else 0.0)

    def legal(self) -> Mask:
        """None is, where the game is over or it is chance's turn."""
        mask = np.zeros(self.game.num_actions(), np.bool_)
        if not (self.is_over or self.is_chance):
            self.game.legal(self.state, mask)
        return mask

    def chances(self) -> NDArray[np.float64]:
        """Each event's probability; all are 0 unless it is chance's turn."""
        chances = np.zeros(events_of(self.game))
        if self.is_chance:
            self.game.chances(self.state, chances)  # type: ignore[attr-defined]
        return chances

    def options(self) -> list[int]:
        """The legal moves, or the possible events."""
        found: list[int] = np.flatnonzero(
            self.chances() if self.is_chance else self.legal()
        ).tolist()
        return found

    def planes(self) -> Planes:
        planes = np.zeros(self.game.planes_shape(), np.float32)
        self.game.observe(self.state, planes)
        return planes

    def after(self, action: int) -> Self:
        """The position after a move that is known to be legal, or after a possible event."""
        state, action, is_event = self.state.copy(), int(action), self.to_play == CHANCE
        reward = self.game.step(state, action)
        score = self.score + float(reward or 0) if players_of(self.game) == 1 else 0.0
        history = (*self.history, ~action if is_event else action)
        return type(self)(self.game, state, history, self.events + is_event, score)

    def draw_one(self, rng: np.random.Generator) -> int:
        """An event by its chance, or any legal move."""
        if not self.is_chance:
            return int(rng.choice(np.flatnonzero(self.legal())))
        totals = self.chances().cumsum()
        return int(totals.searchsorted(rng.random() * totals[-1], "right"))

    def after_events(self, rng: np.random.Generator) -> Self:
        """The next position in which a player is to move, or the end."""
        position = self
        while position.is_chance:
            position = position.after(position.draw_one(rng))
            if position.events - self.events > LONGEST_LIMIT:
                raise InputError(f"chance has kept its turn for {LONGEST_LIMIT:,} events")
        return position

    def name_of(self, action: int) -> str:
        """Of a move here, or an event."""
        return step_name(self.game, ~action if self.is_chance else action)

    def action_named(self, name: str) -> int:
        """The legal move, or the possible event, that a person has typed."""
        if self.is_over:
            raise InputError(f"{name!r} comes after the end of the game")
        count = events_of(self.game) if self.is_chance else self.game.num_actions()
        names, typed = list(map(self.name_of, range(count))), name.strip()
        known = [a for a, other in enumerate(names) if other == typed] or [
            a for a, other in enumerate(names) if other.casefold() == typed.casefold()
        ]
        options = self.options()
        for action in known:
            if action in options:
                return action
        listed = ", ".join(names[action] for action in options[:10]) + ", ..." * (len(options) > 10)
        if self.is_chance:
            raise InputError(
                f"{typed[:40]!r} cannot happen here; chance is to choose from {listed}"
            )
        fault = "is not legal here" if known else "is not a move"
        raise InputError(f"{typed[:40]!r} {fault}; the legal moves are {listed}")


def winners(payoffs: NDArray[np.float64]) -> list[int]:
    """Whoever alone has the highest payoff, or all who share one above 0. A draw has none."""
    top: list[int] = np.flatnonzero(payoffs == payoffs.max()).tolist()
    return top if len(top) == 1 < len(payoffs) or payoffs.max() > 0 else []


def step_name(game: Game, step: int) -> str:
    """Of an entry in a position's history."""
    return game.move_name(step) if step >= 0 else event_name(game, ~step)


def random_game(game: Game, rng: np.random.Generator) -> Iterator[Position]:
    """Each position in which a player is to move, and then the end, if it ever comes."""
    position = Position.start(game).after_events(rng)
    yield position
    while not position.is_over:
        yield (position := position.after(position.draw_one(rng)).after_events(rng))


def is_too_long(game: Game, moves: int) -> bool:
    return moves >= SHORTEST_LIMIT and moves >= move_limit(game)


def move_limit(game: Game) -> int:
    return _move_limit(GameKey(game))


@lru_cache
def _move_limit(key: GameKey) -> int:
    """By a random game's length. A lone player who plays well may last far longer than that."""
    is_alone = players_of(key.game) == 1
    longest = LONGEST_ALONE if is_alone else LONGEST_LIMIT
    factor = RANDOM_GAMES_ALONE if is_alone else RANDOM_GAMES_IN_A_LIMIT
    line = islice(random_game(key.game, np.random.default_rng(0)), 1, 1 + longest // factor)
    return max(SHORTEST_LIMIT, factor * sum(1 for _ in line))
