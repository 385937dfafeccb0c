"""Go positions as records and board programs make them: setup stones, moves out of turn, and
the count at the end."""

from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from plywise.errors import InputError
from plywise.games.go import board
from plywise.games.go.board import EMPTY
from plywise.games.go.rules import COLUMNS, Go
from plywise.games.position import Position
from plywise.games.twoplayer import Mask


class Count(NamedTuple):
    """A position scored by area, once its dead stones are off."""

    lead: float
    """Black's, after komi."""
    dead: Mask
    owners: NDArray[np.int8]
    """1 for Black's points, −1 for White's, 0 for neither's."""

    def __str__(self) -> str:
        return f"{'B' if self.lead > 0 else 'W'}+{abs(self.lead):g}" if self.lead else "0"


def go_of(position: Position) -> Go:
    return cast(Go, position.game)


def stones_of(position: Position) -> NDArray[np.int64]:
    return go_of(position).stones(position.state)


def vertex(game: Go, name: str) -> int:
    """The action that GTP calls `name`, such as `D4` or `pass`, whether or not it is legal."""
    text = name.upper()
    if text == "PASS":
        return game.size**2
    column, row = COLUMNS.find(text[:1] or "?"), text[1:]
    if not (0 <= column < game.size and row in map(str, range(1, game.size + 1))):
        raise InputError(f"{name[:20]!r} is not a point of a {game.size}x{game.size} board")
    return (game.size - int(row)) * game.size + column


def with_turn(position: Position, colour: int) -> Position:
    """The position with `colour` to move. A game that has ended is taken up again."""
    state = position.state.copy()
    if colour != position.to_play or state[board.PASSES] >= 2:
        state[board.PASSES] = 0
    state[board.TURN] = colour
    if board.is_over(state):
        state[board.MOVES] = 0
    return Position(position.game, state, position.history)


def with_stones(position: Position, stones: NDArray[np.int64]) -> Position:
    state = position.state.copy()
    board.set_stones(state, stones)
    return Position(position.game, state, position.history)


def with_komi(position: Position, komi: float) -> Position:
    game, state = go_of(position)._replace(komi=komi), position.state.copy()
    state[board.KOMI] = game.initial()[board.KOMI]
    return Position(game, state, position.history)


def after_record_move(position: Position, action: int, allow_suicide: bool = False) -> Position:
    """Play a move that was made under other rules, which may allow a repetition."""
    stones = stones_of(position)
    if action < len(stones) and stones[action] != EMPTY:
        raise InputError("the point is taken")
    following = position.after(action)
    if action < len(stones) and stones_of(following)[action] == EMPTY and not allow_suicide:
        raise InputError("it is a suicide")
    return following


def chains(position: Position) -> NDArray[np.int64]:
    """For each point, a number that the stones of one chain share; 0 where it is empty."""
    points = position.state[board.POINTS : position.state[board.EMPTY_LIST]].reshape(
        -1, board.FIELDS
    )
    points = points[points[:, board.COLOUR] != board.BORDER]
    return np.where(points[:, board.COLOUR] == EMPTY, 0, points[:, board.HEAD])


def count(position: Position, dead: Mask | None = None) -> Count:
    stones = stones_of(position)
    dead = np.zeros(len(stones), np.bool_) if dead is None else dead
    owners = board.owners(with_stones(position, np.where(dead, EMPTY, stones)).state)
    return Count(round(int(owners.sum()) - go_of(position).komi, 2), dead, owners)


def handicap_points(size: int, stones: int) -> list[int]:
    """The points that GTP fixes for a handicap."""
    most = 0 if size < 7 else 9 if size % 2 and size > 7 else 4
    if not 2 <= stones <= most:
        raise InputError("invalid number of stones")
    near = 3 if size >= 12 else 2
    far, middle = size - 1 - near, size // 2
    points = [(far, near), (near, far), (near, near), (far, far)]
    points += [(middle, near), (middle, far), (near, middle), (far, middle)]
    points = [*points[: stones - 1], (middle, middle)] if stones in (5, 7, 9) else points[:stones]
    return [row * size + column for row, column in points]
