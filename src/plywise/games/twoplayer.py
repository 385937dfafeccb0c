"""What the search needs from a game: one to eight players, who take turns and see everything."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

PLACES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
MOST_PLAYERS = len(PLACES)
LONGEST_LIMIT = 10_000
"""Moves, after which a random game is taken never to end."""

State = NDArray[Any]
"""A whole position, as a flat array of numbers."""
Mask = NDArray[np.bool_]
Planes = NDArray[np.float32]
Symmetry = tuple[NDArray[np.int64], NDArray[np.int64]]
"""Two orders: cell `i` of the image shows cell `cells[i]`, and its action `a` is `actions[a]`."""


class Game(Protocol):
    """Any class with these methods. `Extras` has the optional ones."""

    def num_actions(self) -> int:
        """Moves are numbered from 0 up to this."""

    def initial(self) -> State:
        """A new array that holds the start. Plain Python."""

    def legal(self, state: State, out: Mask) -> None:
        """Set every entry of `out`: true for a legal move. Compiled."""

    def step(self, state: State, action: int) -> float | None:
        """Play a legal move or an event, in place. A lone player may get a reward. Compiled."""

    def to_play(self, state: State) -> int:
        """A player, from 0, or `CHANCE`. A player may move twice running. Compiled."""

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
    sides: tuple[str, ...] = ()
    """Each player's name."""
    rows: Callable[[State], list[str]] | None = None
    """The board from the top: `X` for the first player, `O` for the second, and `.`."""
    winning: Callable[[State], list[int]] | None = None
    """The cells that have won a finished game, counted along the rows from the top."""


class Extras:
    """The optional methods, as they act when a game leaves them out."""

    __slots__ = ()

    def num_players(self) -> int:
        """From 1 to 8. Plain Python."""
        return 2

    def num_events(self) -> int:
        """What chance can do is numbered from 0 up to this. Plain Python."""
        return 0

    def chances(self, state: State, out: NDArray[np.float64]) -> None:
        """On chance's turn: fill `out`, which arrives as zeros, with each event's probability."""

    def event_name(self, event: int) -> str:
        """What people call the event. Plain Python."""
        return str(event)

    def payoffs(self: Any, state: State, out: NDArray[np.float64]) -> None:
        """At the end: each player's value, from −1 to 1. This one gives only the first's."""
        value = self.outcome(state)[1]
        out[0] = -value if self.to_play(state) == 1 else value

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


def players_of(game: Game) -> int:
    return int(game.num_players()) if hasattr(game, "num_players") else 2


def events_of(game: Game) -> int:
    return int(game.num_events()) if hasattr(game, "num_events") else 0


def event_name(game: Game, event: int) -> str:
    return str(game.event_name(event) if hasattr(game, "event_name") else event)


def value_count(game: Game) -> int:
    """How many numbers value a position. Without `payoffs`, the first player's says it all."""
    return players_of(game) if hasattr(game, "payoffs") else 1


def for_each_player(game: Game, values: NDArray[np.float64]) -> NDArray[np.float64]:
    """(..., players), from (..., `value_count`)."""
    is_duel = values.shape[-1] < players_of(game)
    return (values * np.array([1, -1]) if is_duel else values) + 0.0  # Not −0.


def start_of(game: Game) -> State:
    return np.array(game.initial())


def appearance_of(game: Game) -> Appearance:
    looks: Appearance = getattr(game, "appearance", Appearance)()
    count = players_of(game)
    names = [f"The {place} player" for place in PLACES[:count]] if count > 1 else ["The player"]
    return looks if looks.sides else looks._replace(sides=tuple(names))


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
