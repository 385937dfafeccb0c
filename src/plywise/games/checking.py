"""Testing a user's game by random play, and explaining each fault in the terms of their file."""

import inspect
import warnings
from collections import Counter
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from plywise.chance import CHANCE
from plywise.errors import InputError
from plywise.games.callouts import buffers_for
from plywise.games.compiling import compiled, probe
from plywise.games.loading import place_of
from plywise.games.position import SHORTEST_LIMIT, Position, step_name, winners
from plywise.games.symmetry_check import symmetry_fault
from plywise.games.twoplayer import (
    LONGEST_LIMIT,
    MOST_PLAYERS,
    Appearance,
    Extras,
    Game,
    Mask,
    State,
    events_of,
    for_each_player,
    players_of,
)

SUM_TOLERANCE = 1e-6
ALWAYS_THE_SAME = "must always give the same result; leave dice and the like to CHANCE"
MOST_ACTIONS = 32_767
REQUIRED, OPTIONAL = (
    {name: method for name, method in vars(source).items() if not name.startswith("_")}
    for source in (Game, Extras)
)


class Findings(NamedTuple):
    """What random play showed of a game that has no fault. Odd totals can reveal a wrong sign."""

    games: int
    moves: int
    wins: list[int]
    """For each seat."""
    draws: int
    last_mover_wins: int
    returns: list[float]
    """A lone player's."""
    extras: list[str]


def check_game(game: Game, file: str, games: int, seed: int = 0) -> Findings:
    """Raise an `InputError` for the first fault. Plain Python goes first: its errors say more."""
    checker = _Checker(game, file, np.random.default_rng(seed))
    checker.check_definition()
    lines = [checker.play() for _ in range(games)]
    finished, players = [line for line in lines if line[-1].is_over], players_of(game)
    cause = f"ended no random game in {LONGEST_LIMIT:,} moves"
    checker.require(finished or players == 1, "outcome", cause)
    for line in lines:
        checker.check_symmetries(line)
        checker.check_compiled(line)
    won = [winners(line[-1].payoffs()) for line in finished]
    last = [[each.to_play for each in line[:-1] if not each.is_chance][-1:] for line in finished]
    return Findings(
        games,
        sum(line[-1].length for line in lines),
        [sum(seat in seats for seats in won) for seat in range(players)],
        games - sum(map(bool, won)),
        sum(bool(set(mover) & set(seats)) for mover, seats in zip(last, won, strict=True)),
        [line[-1].total for line in lines] if players == 1 else [],
        [name for name in OPTIONAL if hasattr(game, name)],
    )


class _Checker:
    def __init__(self, game: Any, file: str, rng: np.random.Generator) -> None:
        self.game, self.file, self.rng = game, file, rng
        self.history: tuple[int, ...] = ()

    def fault(self, method: str, cause: str, place: str = "") -> InputError:
        if not place and (code := getattr(getattr(self.game, method, None), "__code__", None)):
            place = f"{self.file}, line {code.co_firstlineno}"
        names = [step_name(self.game, step) for step in self.history[:40]]
        moves = ",".join(names) + (",..." if len(self.history) > 40 else "")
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
        self.check_players()
        given, again = self.call("initial"), self.call("initial")
        is_flat = isinstance(given, np.ndarray | list | tuple) and all(map(_is_number, given))
        is_flat = is_flat and len(given) > 0 and np.array(given).dtype.kind in "iuf"
        self.require(is_flat, "initial", "must return a flat list or NumPy array of numbers")
        self.require(np.array_equal(given, again), "initial", ALWAYS_THE_SAME)
        self.check_names("move_name", "moves", actions)
        if hasattr(self.game, "event_name"):
            self.check_names("event_name", "events", events_of(self.game))
        if hasattr(self.game, "appearance"):
            self.check_appearance(np.array(given), actions)

    def check_players(self) -> None:
        has = partial(hasattr, self.game)
        players = self.call("num_players") if has("num_players") else 2
        counted = _is_whole(players) and 1 <= players <= MOST_PLAYERS
        self.require(counted, "num_players", f"must return 1 to {MOST_PLAYERS}, not {players!r}")
        cause = "is missing; three or more players need `def payoffs(self, state, out)`"
        self.require(players < 3 or has("payoffs"), "payoffs", cause)
        cause = "is for two players with no chance"
        is_plain = players == 2 and not has("num_events")
        self.require(is_plain or not has("territory"), "territory", cause)
        if has("num_events"):
            events = self.call("num_events")
            counted = _is_whole(events) and 0 <= events <= MOST_ACTIONS
            cause = f"must return 0 to {MOST_ACTIONS:,}, not {events!r}"
            self.require(counted, "num_events", cause)

    def check_names(self, method: str, things: str, count: int) -> None:
        names = [self.call(method, number) for number in range(count)]
        for name in names:
            is_typable = isinstance(name, str) and name == name.strip() != "" and "," not in name
            self.require(is_typable, method, f"must be text without a comma, not {name!r}")
        for name, uses in Counter(names).most_common(1):
            self.require(uses == 1, method, f"calls {uses} different {things} {name!r}")

    def check_appearance(self, start: State, actions: int) -> None:
        looks = self.call("appearance")
        self.require(isinstance(looks, Appearance), "appearance", "must return an Appearance")
        is_named = len(looks.sides) in (0, players_of(self.game))
        self.require(is_named, "appearance", "needs a name for each side, or none")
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
        limit = SHORTEST_LIMIT if players_of(self.game) == 1 else LONGEST_LIMIT
        self.examine(position := line[0])
        while not position.is_over and position.length < limit:
            self.check_step(position, action := position.draw_one(self.rng))
            line.append(position := position.after(action))
            self.examine(position)
            is_stuck = position.events > LONGEST_LIMIT * (1 + position.length)
            self.require(not is_stuck, "to_play", "never stops giving CHANCE")
        self.require(len(line) > 1, "outcome", "says that the game is over at the start")
        self.history = line[1].history
        changes = any(not np.array_equal(line[0].state, each.state) for each in line)
        self.require(changes, "step", "must change the state in place")
        return line

    def check_step(self, position: Position, action: int) -> None:
        state, again = position.state.copy(), position.state.copy()
        reward = self.call("step", state, action)
        is_same = np.array_equal(reward, self.call("step", again, action))
        self.require(is_same and np.array_equal(state, again), "step", ALWAYS_THE_SAME)
        if players_of(self.game) == 1:
            is_reward = reward is None or (_is_number(reward) and np.isfinite(reward))
            self.require(is_reward, "step", f"must return a number or nothing, not {reward!r:.40}")
        elif hasattr(self.game, "num_players") or hasattr(self.game, "num_events"):
            cause = "returned a reward, which only a game for one has; use outcome or payoffs"
            self.require(not (_is_number(reward) and reward), "step", cause)
        else:
            cause = f"must change the state in place, but {position.name_of(action)} did not"
            self.require(not np.array_equal(state, position.state), "step", cause)

    def examine(self, position: Position) -> None:
        self.history, state, players = position.history, position.state, players_of(self.game)
        player, outcome = self.read("to_play", state), self.read("outcome", state)
        seats = {1: "0", 2: "0 or 1"}.get(players, f"0 to {players - 1}")
        is_seat = _is_whole(player) and (player == CHANCE or 0 <= player < players)
        self.require(is_seat, "to_play", f"gave {player}, not {seats}")
        is_pair = isinstance(outcome, tuple) and len(outcome) == 2 and all(map(_is_number, outcome))
        self.require(is_pair, "outcome", f"must return (is it over, value), not {outcome!r}")
        self.require(np.isfinite(outcome[1]), "outcome", f"gave {outcome[1]}")
        if players == 2 and not hasattr(self.game, "payoffs"):
            self.require(abs(outcome[1]) <= 1, "outcome", f"gave {outcome[1]}, outside -1 to 1")
            cause = "gave CHANCE at the end, where it must say whose value outcome gives"
            self.require(not (outcome[0] and player == CHANCE), "to_play", cause)
        self.require(isinstance(self.read("draw", state), str), "draw", "must return text")
        if outcome[0] and hasattr(self.game, "payoffs"):
            self.read("payoffs", state, payoffs := np.zeros(players))
            is_fit = (abs(payoffs) <= 1).all() or (players == 1 and np.isfinite(payoffs[0]))
            self.require(is_fit, "payoffs", f"gave {payoffs.tolist()}, outside -1 to 1")
        elif not outcome[0]:
            (self.examine_chances if player == CHANCE else self.examine_moves)(position)

    def examine_chances(self, position: Position) -> None:
        for name, form in (("num_events", "self"), ("chances", "self, state, out")):
            cause = f"is missing, but to_play gave CHANCE; add `def {name}({form})`"
            self.require(hasattr(self.game, name), name, cause)
        self.read("chances", position.state, chances := np.zeros(events_of(self.game)))
        self.require(not (chances < 0).any(), "chances", "gave a probability below 0")
        total = chances.sum()
        self.require(abs(total - 1) <= SUM_TOLERANCE, "chances", f"add up to {total:.7g}, not 1")

    def examine_moves(self, position: Position) -> None:
        state, player = position.state, position.to_play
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

    def mask(self, method: str, state: State) -> Mask:
        low, high = (np.full(self.game.num_actions(), fill) for fill in (False, True))
        self.read(method, state, low)
        self.read(method, state, high)
        self.require(low.any(), method, "allows no move, but the game is not over; add a pass")
        self.require(np.array_equal(low, high), method, "must set every entry of out, false too")
        return low

    def check_symmetries(self, line: list[Position]) -> None:
        self.history, shape = (), self.game.planes_shape()
        pairs = self.call("symmetries") if hasattr(self.game, "symmetries") else []
        form = "must return a list of (an order of the cells, an order of the actions)"
        self.require(isinstance(pairs, list | tuple), "symmetries", form)
        for pair in pairs:
            orders = [sorted(np.ravel(order)) for order in pair] if np.iterable(pair) else []
            whole = [list(range(shape[1] * shape[2])), list(range(self.game.num_actions()))]
            self.require(orders == whole, "symmetries", form)
        symmetries = [(np.ravel(cells), np.ravel(actions)) for cells, actions in pairs]
        if fault := symmetry_fault(line, symmetries):
            self.history = fault.history
            raise self.fault("symmetries", f"is wrong in {fault.cause}")

    def check_compiled(self, line: list[Position]) -> None:
        try_step = compiled(probe, self.game)
        for position, following in pairwise(line):
            self.history, step = position.history, following.history[-1]
            given = buffers_for(self.game)._replace(state=position.state.copy())
            with warnings.catch_warnings(action="ignore"):
                player, over, reward = try_step(given, max(step, ~step))
            exactly = partial(np.allclose, rtol=1e-9 * (given.state.dtype.kind == "f"))
            payoffs = for_each_player(self.game, given.payoffs)
            for method, same in {
                "legal": np.array_equal(given.mask, position.legal()),
                "chances": np.allclose(given.chances, position.chances()),
                "observe": position.is_chance
                or np.allclose(given.planes, position.planes(), atol=1e-5),
                "step": exactly(given.state, following.state)
                and np.isclose(position.score + reward * (len(payoffs) == 1), following.score),
                "to_play": player == following.to_play,
                "outcome": over == following.is_over
                and (not over or np.allclose(payoffs, following.payoffs())),
            }.items():
                cause = "acts differently once compiled; look for chance, overflow or a global"
                self.require(same, method, cause)


def _is_whole(number: object) -> bool:
    return isinstance(number, int | np.integer)


def _is_number(number: object) -> bool:
    return isinstance(number, int | float | np.number | np.bool_)
