"""Go positions as records and board programs make them: setup stones, moves out of turn, and
the count at the end."""

from typing import cast

import numpy as np
from numpy.typing import NDArray

from plywise.errors import InputError
from plywise.games.go import board
from plywise.games.go.board import BLACK, EMPTY, WHITE
from plywise.games.go.rules import COLUMNS, Go
from plywise.games.go.scoring import Count, Rules, set_area_komi, tally
from plywise.games.position import Position
from plywise.games.twoplayer import Mask, State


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
    return _changed(position, state)


def _changed(position: Position, state: State) -> Position:
    set_area_komi(state, go_of(position).komi)
    return Position(position.game, state, position.history)


def with_stones(position: Position, stones: NDArray[np.int64]) -> Position:
    state = position.state.copy()
    before, after = (np.bincount(each, minlength=3) for each in (stones_of(position), stones))
    state[board.PLACED : board.PLACED + 2] += (after - before)[:2]
    board.set_stones(state, stones)
    return _changed(position, state)


def with_komi(position: Position, komi: float) -> Position:
    (game := go_of(position)._replace(komi=komi)).initial()  # It refuses one that is out of range.
    return _changed(Position(game, position.state, position.history), position.state.copy())


def with_rules(position: Position, rules: Rules) -> Position:
    state = position.state.copy()
    state[board.RULES] = list(Rules).index(rules)
    return _changed(position, state)


def noting_handicap(position: Position, mover: int = WHITE) -> Position:
    """Stones that Black has before White has so much as passed are a handicap, however placed.

    They are none if White's first stones come in a row too, as when a position is being set up.
    """
    state, passing = position.state.copy(), go_of(position).size ** 2
    black, white = state[board.PLACED : board.PLACED + 2]
    if white == 0 and passing not in position.history:
        state[board.HANDICAP] = black * (black >= 2)
    elif white == 1 and mover == WHITE and black == state[board.HANDICAP]:
        state[board.HANDICAP] *= passing in position.history
    return _changed(position, state)


def with_handicap_stones(position: Position, points: list[int]) -> Position:
    stones = stones_of(position)
    stones[points] = BLACK
    return noting_handicap(with_turn(with_stones(position, stones), WHITE))


def with_extra_komi(position: Position, points: float) -> Position:
    """For one search. Any other change undoes it, as it does the next."""
    state = position.state.copy()
    state[board.KOMI] += round(points * board.KOMI_UNITS)
    return Position(position.game, state, position.history)


def with_agreed_lead(position: Position, lead: float, must_pass: bool) -> Position:
    """Two passes, with no stone played, give Black that lead."""
    state = position.state.copy()
    state[board.MUST_PASS] = must_pass
    state[board.AGREED], state[board.AGREED_LEAD] = (
        state[board.HASH] + 1,
        round(lead * board.KOMI_UNITS),
    )
    return Position(position.game, state, position.history)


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
    alive = np.where(dead, EMPTY, stones)
    owners = board.owners(with_stones(position, alive).state)
    return tally(position.state, go_of(position).komi, alive, owners, dead)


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
