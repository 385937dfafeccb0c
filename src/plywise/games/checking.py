"""Testing a user's game by random play, and explaining each fault in the terms of their file."""

import inspect
import warnings
from collections import Counter
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numba.core.errors import NumbaError, UnsupportedBytecodeError

from plywise.compiled.binding import generic
from plywise.errors import InputError
from plywise.games.compile_errors import explain_compile_error
from plywise.games.loading import place_of
from plywise.games.symmetry_check import symmetry_fault
from plywise.games.twoplayer import (
    LONGEST_LIMIT,
    Appearance,
    Extras,
    Game,
    Mask,
    Planes,
    Position,
    State,
    compiled,
)

MOST_ACTIONS = 32_767
REQUIRED, OPTIONAL = (
    {name: method for name, method in vars(source).items() if not name.startswith("_")}
    for source in (Game, Extras)
)


class Findings(NamedTuple):
    """What random play showed of a game that has no fault. Odd totals can reveal a wrong sign."""

    games: int
    moves: int
    first_wins: int
    second_wins: int
    last_mover_wins: int
    extras: list[str]


def check_game(game: Game, file: str, games: int, seed: int = 0) -> Findings:
    """Raise an `InputError` for the first fault. Plain Python goes first: its errors say more."""
    checker = _Checker(game, file, np.random.default_rng(seed))
    checker.check_definition()
    lines = [checker.play() for _ in range(games)]
    finished = [line for line in lines if line[-1].is_over]
    checker.require(finished, "outcome", f"ended no random game in {LONGEST_LIMIT:,} moves")
    for line in lines:
        checker.check_symmetries(line)
        checker.check_compiled(line)
    tally: Counter[str] = Counter()
    for line in finished:
        tally["first"] += line[-1].result(0) > 0
        tally["second"] += line[-1].result(1) > 0
        tally["last"] += line[-1].result(line[-2].to_play) > 0
    moves = sum(len(line[-1].moves) for line in lines)
    extras = [name for name in OPTIONAL if hasattr(game, name)]
    return Findings(games, moves, tally["first"], tally["second"], tally["last"], extras)


class _Checker:
    def __init__(self, game: Any, file: str, rng: np.random.Generator) -> None:
        self.game, self.file, self.rng = game, file, rng
        self.moves: tuple[int, ...] = ()

    def fault(self, method: str, cause: str, place: str = "") -> InputError:
        if not place and (code := getattr(getattr(self.game, method, None), "__code__", None)):
            place = f"{self.file}, line {code.co_firstlineno}"
        names = [self.game.move_name(action) for action in self.moves[:40]]
        moves = ",".join(names) + (",..." if len(self.moves) > 40 else "")
        when = f" (after the moves {moves})" if moves else ""
        return InputError(f"{place or self.file}: {method} {cause}{when}")

    def require(self, holds: object, method: str, cause: str) -> None:
        if not holds:
            raise self.fault(method, cause)

    def call(self, method: str, *args: Any) -> Any:
        try:
            with warnings.catch_warnings(action="ignore"):  # Compiled integers wrap silently too.
                return getattr(self.game, method)(*args)
        except Exception as error:
            cause = f"raised {type(error).__name__}: {error}"
            raise self.fault(method, cause, place_of(error, self.file)) from error

    def read(self, method: str, state: State, *args: Any) -> Any:
        """Call a method that must leave the state alone."""
        copy = state.copy()
        answer = self.call(method, copy, *args)
        self.require(np.array_equal(copy, state), method, "changed the state; only step may")
        return answer

    def check_definition(self) -> None:
        for name, model in (REQUIRED | OPTIONAL).items():
            wanted = list(inspect.signature(model).parameters)
            form = f"def {name}({', '.join(wanted)})"
            if name in REQUIRED or hasattr(self.game, name):
                method: Any = getattr(type(self.game), name, None)
                self.require(inspect.isfunction(method), name, f"is missing; add `{form}`")
                given = len(inspect.signature(method).parameters)
                self.require(given == len(wanted), name, f"must be `{form}`")
        actions, shape = self.call("num_actions"), self.call("planes_shape")
        counted = _is_whole(actions) and 1 <= actions <= MOST_ACTIONS
        self.require(counted, "num_actions", f"must return 1 to {MOST_ACTIONS:,}, not {actions!r}")
        sized = isinstance(shape, tuple) and all(_is_whole(side) and side > 0 for side in shape)
        self.require(sized and len(shape) == 3, "planes_shape", "must be (planes, rows, columns)")
        start, again = self.call("initial"), self.call("initial")
        is_flat = isinstance(start, np.ndarray) and start.ndim == 1 and start.dtype.kind in "iuf"
        self.require(is_flat, "initial", "must return a flat NumPy array of numbers")
        self.require(not np.shares_memory(start, again), "initial", "must return a new array")
        self.require(np.array_equal(start, again), "initial", "must always give the same start")
        names = [self.call("move_name", action) for action in range(actions)]
        for name in names:
            is_typable = isinstance(name, str) and name == name.strip() != "" and "," not in name
            self.require(is_typable, "move_name", f"must be text without a comma, not {name!r}")
        name, uses = Counter(names).most_common(1)[0]
        self.require(uses == 1, "move_name", f"calls {uses} different moves {name!r}")
        if hasattr(self.game, "appearance"):
            self.check_appearance(start, actions)

    def check_appearance(self, start: State, actions: int) -> None:
        looks = self.call("appearance")
        self.require(isinstance(looks, Appearance), "appearance", "must return an Appearance")
        if looks.style != "text":
            rows = looks.rows(start) if looks.rows else []
            widths, marks = {len(row) for row in rows}, set("".join(rows))
            is_square = widths == {len(rows)} and len(rows) ** 2 <= actions
            fits = {"stones": is_square, "discs": widths == {actions}}.get(looks.style)
            wanted = (
                "rows of X, O and ., with an action for each point of stones or column of discs"
            )
            self.require(fits and marks <= set("XO."), "appearance", f"needs {wanted}")

    def play(self) -> list[Position]:
        line = [Position.start(self.game)]
        while (legal := self.examine(line[-1])).any() and len(line) <= LONGEST_LIMIT:
            position, action = line[-1], int(self.rng.choice(np.flatnonzero(legal)))
            state, name = position.state.copy(), self.game.move_name(action)
            self.call("step", state, action)
            changed = not np.array_equal(state, position.state)
            self.require(changed, "step", f"must change the state in place, but {name} did not")
            line.append(Position(self.game, state, (*position.moves, action)))
        self.require(len(line) > 1, "outcome", "says that the game is over at the start")
        return line

    def examine(self, position: Position) -> Mask:
        """Check one position, and return its legal moves."""
        self.moves, state = position.moves, position.state
        player, outcome = self.read("to_play", state), self.read("outcome", state)
        self.require(
            _is_whole(player) and player in (0, 1), "to_play", f"gave {player}, not 0 or 1"
        )
        is_pair = isinstance(outcome, tuple) and len(outcome) == 2
        is_pair = is_pair and all(
            isinstance(part, int | float | np.number | np.bool_) for part in outcome
        )
        self.require(is_pair, "outcome", f"must return (is it over, value), not {outcome!r}")
        self.require(abs(outcome[1]) <= 1, "outcome", f"gave {outcome[1]}, outside -1 to 1")
        self.require(isinstance(self.read("draw", state), str), "draw", "must return text")
        if outcome[0]:
            return position.legal()
        planes = np.zeros(self.game.planes_shape(), np.float32)
        self.read("observe", state, planes)
        self.require(np.isfinite(planes).all(), "observe", "gave a NaN or an infinity")
        legal = self.mask("legal", state)
        if hasattr(self.game, "candidates"):
            illegal = self.mask("candidates", state) & ~legal
            self.require(not illegal.any(), "candidates", "allows a move that is not legal")
        if hasattr(self.game, "random_move"):
            action = self.call("random_move", state.copy(), int(self.rng.integers(2**63)))
            allowed = action == -1 or action in np.flatnonzero(legal)
            self.require(allowed, "random_move", f"gave {action}, which is not legal")
        if hasattr(self.game, "can_win") and self.read("can_win", state):
            ends = [
                end for end in map(position.after, np.flatnonzero(legal).tolist()) if end.is_over
            ]
            wins = any(end.result(player) > 0 for end in ends)
            self.require(wins, "can_win", "is true, but no move wins at once")
        return legal

    def mask(self, method: str, state: State) -> Mask:
        low, high = (np.full(self.game.num_actions(), fill) for fill in (False, True))
        self.read(method, state, low)
        self.read(method, state, high)
        self.require(low.any(), method, "allows no move, but the game is not over; add a pass")
        self.require(np.array_equal(low, high), method, "must set every entry of out, false too")
        return low

    def check_symmetries(self, line: list[Position]) -> None:
        self.moves, shape = (), self.game.planes_shape()
        pairs = self.call("symmetries") if hasattr(self.game, "symmetries") else []
        form = "must return a list of (an order of the cells, an order of the actions)"
        self.require(isinstance(pairs, list | tuple), "symmetries", form)
        for pair in pairs:
            orders = [sorted(np.ravel(order)) for order in pair] if np.iterable(pair) else []
            whole = [list(range(shape[1] * shape[2])), list(range(self.game.num_actions()))]
            self.require(orders == whole, "symmetries", form)
        symmetries = [(np.ravel(cells), np.ravel(actions)) for cells, actions in pairs]
        if fault := symmetry_fault(line, symmetries):
            self.moves = fault.moves
            raise self.fault("symmetries", f"is wrong in {fault.cause}")

    def check_compiled(self, line: list[Position]) -> None:
        for position, following in pairwise(line):
            self.moves = position.moves
            state, legal, planes = position.state.copy(), position.legal(), position.planes()
            seen, mask = np.zeros_like(planes), ~legal
            try:
                end = compiled(_probe, self.game)(state, following.moves[-1], mask, seen)
            except (NumbaError, UnsupportedBytecodeError, TypeError, ValueError) as error:
                raise InputError(explain_compile_error(error, self.file)) from error
            value = following.result(following.to_play) * following.is_over
            for method, same in {
                "legal": np.array_equal(mask, legal),
                "observe": np.allclose(seen, planes, atol=1e-5),
                "step": np.allclose(state, following.state, rtol=1e-9 * (state.dtype.kind == "f")),
                "outcome": np.allclose(end, (following.to_play, following.is_over, value)),
            }.items():
                cause = "acts differently once compiled; look for chance, overflow or a global"
                self.require(same, method, cause)


@generic
def _probe(game: Any, state: State, action: int, mask: Mask, planes: Planes) -> Any:
    """Use every compiled method as the search and the trainer do."""
    if action < 0:  # Never so: this part has only to compile.
        game.candidates(state, mask)
        game.vary(state, action)
        planes[0, 0, 0] = game.territory(state, planes[0]) + game.can_win(state)
        mask[game.random_move(state, action)] = False
    game.legal(state, mask)
    game.observe(state, planes)
    game.step(state, action)
    over, value = game.outcome(state)
    return game.to_play(state), over, value if over else 0.0


def _is_whole(number: object) -> bool:
    return isinstance(number, int | np.integer)
