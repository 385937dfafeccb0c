"""What the search needs from a two-player game of perfect information."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Concatenate, Literal, NamedTuple, ParamSpec, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from plywise.compiled.binding import bind, generic
from plywise.errors import InputError

P = ParamSpec("P")
R = TypeVar("R")

SHORTEST_LIMIT, LONGEST_LIMIT = 1_000, 10_000
LIMIT_IN_RANDOM_GAMES = 10

State = NDArray[Any]
"""A whole position, as a flat array of numbers."""
Mask = NDArray[np.bool_]
Planes = NDArray[np.float32]
Symmetry = tuple[NDArray[np.int64], NDArray[np.int64]]
"""Two orders: cell `i` of the image shows cell `cells[i]`, and its action `a` is `actions[a]`."""


class Game(Protocol):
    """A NamedTuple of settings, with these methods. `Extras` has the optional ones."""

    def num_actions(self) -> int:
        """Moves are numbered from 0 up to this."""

    def initial(self) -> State:
        """A new array that holds the start. Plain Python."""

    def legal(self, state: State, out: Mask) -> None:
        """Set every entry of `out`: true for a legal move. Compiled."""

    def step(self, state: State, action: int) -> None:
        """Play a legal move, in place. Compiled."""

    def to_play(self, state: State) -> int:
        """0 or 1. A player may move twice running. Compiled."""

    def outcome(self, state: State) -> tuple[bool, float]:
        """Whether the game is over, and then its value, −1 to 1, for `to_play`. Compiled."""

    def planes_shape(self) -> tuple[int, int, int]:
        """Planes, rows and columns of what a network sees. Plain Python."""

    def observe(self, state: State, out: Planes) -> None:
        """Fill `out`, which arrives as zeros, as the player to move sees the game. Compiled."""

    def move_name(self, action: int) -> str:
        """What people call the move. Plain Python."""

    def draw(self, state: State) -> str:
        """The position as text. Plain Python."""


class Appearance(NamedTuple):
    """How a game looks in pictures and in the studio."""

    style: Literal["text", "stones", "discs"] = "text"
    """Action `i` of `stones` is point `i` of a square, and of `discs` it is column `i`."""
    sides: tuple[str, str] = ("The first player", "The second player")
    rows: Callable[[State], list[str]] | None = None
    """The board from the top: `X` for the first player, `O` for the second, and `.`."""


class Extras:
    """The optional methods, as they act when a game leaves them out."""

    __slots__ = ()

    def symmetries(self) -> list[Symmetry]:
        """The rearrangements of the planes that leave the game the same. Plain Python."""
        return []

    def random_move(self, state: State, random: int) -> int:
        """A quick move for rollouts, chosen by the 63 bits of `random`; −1 for any legal one."""
        return -1

    def candidates(self: Any, state: State, out: Mask) -> None:
        """Like `legal`, less the moves that are not worth searching. At least one must stay."""
        self.legal(state, out)

    def can_win(self, state: State) -> bool:
        """Whether the player to move has a move that wins at once."""
        return False

    def vary(self, state: State, random: int) -> None:
        """Change the start of a self-play game, as with a handicap."""

    def territory(self, state: State, out: Planes) -> float:
        """At the end: fill `out` (rows, columns) with 1 for the mover's cells and −1 for the
        opponent's, and return the mover's lead, scaled so that 1 is a wide one."""
        return 0.0

    def appearance(self) -> Appearance:
        """Without it, a picture shows the text of `draw`. Plain Python."""
        return Appearance()


def appearance_of(game: Game) -> Appearance:
    return getattr(game, "appearance", Appearance)()


class GameKey:
    """For caches. As tuples, games of two classes may be equal, and some have no hash."""

    def __init__(self, game: Game) -> None:
        self.game, self._identity = game, (type(game), repr(game))

    def __hash__(self) -> int:
        return hash(self._identity)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, GameKey) and self._identity == other._identity


def compiled(kernel: Callable[Concatenate[Any, P], R], game: Game) -> Callable[P, R]:
    """A kernel that serves any game, as machine code for this one."""
    return bind(kernel, game, Extras)


@generic
def observe_all(game: Any, states: State, out: Planes) -> None:
    for index in range(len(states)):
        game.observe(states[index], out[index])


def moves_are_cells(game: Game) -> bool:
    """Whether action `i` is taken to be cell `i`, with perhaps a pass after them."""
    _, rows, columns = game.planes_shape()
    return game.num_actions() - rows * columns in (0, 1)


def all_symmetries(game: Game) -> Symmetry:
    """The game's symmetries as the rows of two tables, with the identity first."""
    _, rows, columns = game.planes_shape()
    identity = (np.arange(rows * columns), np.arange(game.num_actions()))
    pairs = [identity, *getattr(game, "symmetries", list)()]
    distinct = dict.fromkeys((tuple(np.ravel(cells)), tuple(moves)) for cells, moves in pairs)
    cells, actions = zip(*distinct, strict=True)
    return np.array(cells, np.int64), np.array(actions, np.int64)


def square_symmetries(size: int, other_actions: int = 0) -> list[Symmetry]:
    """The 8 symmetries of a square whose cells are the first actions."""
    grid = np.arange(size * size).reshape(size, size)
    others = size * size + np.arange(other_actions)
    orders = [np.rot90(side, turns).ravel() for side in (grid, grid.T) for turns in range(4)]
    return [(cells, np.concatenate([cells, others])) for cells in orders]


@dataclass(frozen=True, eq=False)
class Position:
    """A game in progress, for plain Python. Playing a move gives a new position."""

    game: Game
    state: State
    moves: tuple[int, ...] = ()

    @classmethod
    def start(cls, game: Game) -> Self:
        return cls(game, game.initial())

    @property
    def to_play(self) -> int:
        return int(self.game.to_play(self.state))

    @property
    def is_over(self) -> bool:
        return bool(self.game.outcome(self.state)[0])

    @property
    def is_too_long(self) -> bool:
        """Whether the game is to be called a draw, since it may never end."""
        return is_too_long(self.game, len(self.moves))

    def result(self, player: int) -> float:
        """The finished game's value for `player`."""
        value = float(self.game.outcome(self.state)[1])
        return value if player == self.to_play else -value

    def legal(self) -> Mask:
        mask = np.zeros(self.game.num_actions(), np.bool_)
        if not self.is_over:
            self.game.legal(self.state, mask)
        return mask

    def planes(self) -> Planes:
        planes = np.zeros(self.game.planes_shape(), np.float32)
        self.game.observe(self.state, planes)
        return planes

    def after(self, action: int) -> Self:
        """The position after a move that is known to be legal."""
        state = self.state.copy()
        self.game.step(state, int(action))
        return type(self)(self.game, state, (*self.moves, int(action)))

    def action_named(self, name: str) -> int:
        """The legal move that a person has typed."""
        if self.is_over:
            raise InputError(f"{name!r} comes after the end of the game")
        names = [self.game.move_name(action) for action in range(self.game.num_actions())]
        typed = name.strip()
        known = [a for a, other in enumerate(names) if other == typed] or [
            a for a, other in enumerate(names) if other.casefold() == typed.casefold()
        ]
        legal = self.legal()
        for action in known:
            if legal[action]:
                return action
        choices = [names[action] for action in np.flatnonzero(legal)]
        listed = ", ".join(choices[:10]) + (", ..." if len(choices) > 10 else "")
        fault = "is not legal here" if known else "is not a move"
        raise InputError(f"{typed[:40]!r} {fault}; the legal moves are {listed}")


def is_too_long(game: Game, moves: int) -> bool:
    return moves >= SHORTEST_LIMIT and moves >= _move_limit(GameKey(game))


@lru_cache
def _move_limit(key: GameKey) -> int:
    """Ten times a random game's length, so that a game that is long by nature is played out."""
    position, rng = Position.start(key.game), np.random.default_rng(0)
    while not position.is_over and LIMIT_IN_RANDOM_GAMES * len(position.moves) < LONGEST_LIMIT:
        position = position.after(rng.choice(np.flatnonzero(position.legal())))
    return LIMIT_IN_RANDOM_GAMES * len(position.moves)
