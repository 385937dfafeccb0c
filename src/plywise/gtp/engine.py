"""The GTP commands of a Go engine."""

import math
import re
import sys
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version

import numpy as np

from plywise.errors import InputError
from plywise.formats import sgf
from plywise.formats.text import read_bytes
from plywise.games.go import MAX_KOMI, SIZES, Go
from plywise.games.go import positions as go
from plywise.games.go.board import BLACK, EMPTY, WHITE
from plywise.games.position import Position
from plywise.gtp.clock import Clock
from plywise.gtp.server import Reply
from plywise.planning.search.analysis import chance, expected_line, ranked_moves
from plywise.planning.search.go_player import GoPlayer, final_count
from plywise.planning.search.players import RESIGN, Effort

COLOURS = {"b": BLACK, "black": BLACK, "w": WHITE, "white": WHITE}
ANALYSIS_SECONDS = 0.5
ANALYSED_MOVES = 30
FIRST_ANALYSIS = 16
COMMANDS = """
    name version boardsize clear_board komi get_komi play genmove reg_genmove undo
    fixed_handicap place_free_handicap set_free_handicap loadsgf showboard list_stones final_score
    final_status_list time_settings time_left kgs-time_settings kgs-genmove_cleanup lz-analyze
    lz-genmove_analyze is_legal""".split()  # noqa: SIM905


class Engine:
    """Each command is the method of its name. `new_player` is called for each size of board."""

    def __init__(
        self,
        game: Go,
        new_player: Callable[[Go], GoPlayer],
        on_the_clock: Effort,
        is_interrupted: Callable[[], bool],
    ) -> None:
        self._new_player, self._on_the_clock = new_player, on_the_clock
        self._is_interrupted = is_interrupted
        self._player, self._full_clock = new_player(game), Clock()
        self._history = [Position.start(game)]
        self.clear_board()
        # Compiling and loading happen now, before any clock runs.
        self._player.move(self.position, Effort(2))
        self.final_score()

    def commands(self) -> dict[str, Callable[..., Reply]]:
        return {name: getattr(self, name.replace("-", "_")) for name in COMMANDS}

    @property
    def position(self) -> Position:
        return self._history[-1]

    @property
    def game(self) -> Go:
        return go.go_of(self.position)

    def name(self) -> str:
        return "Plywise"

    def version(self) -> str:
        return version("plywise")

    def boardsize(self, size: str) -> None:
        if _whole(size) not in SIZES:
            raise InputError("unacceptable size")
        self._set_history([Position.start(self.game._replace(size=int(size)))])
        self.clear_board()

    def clear_board(self) -> None:
        self._history = [Position.start(self.game)]
        self._clocks = [replace(self._full_clock) for _ in range(2)]

    def komi(self, komi: str) -> None:
        """An engine must accept any. Past the limit, more komi changes no game."""
        points = max(-MAX_KOMI, min(MAX_KOMI, _number(komi)))
        self._history = [go.with_komi(position, points) for position in self._history]

    def get_komi(self) -> str:
        return f"{self.game.komi:g}"

    def play(self, colour: str, vertex: str) -> None:
        position = self._turn_of(colour)
        if vertex.lower() != "resign":
            if self.is_legal(colour, vertex) == "0":
                raise InputError("illegal move")
            self._history.append(position.after(go.vertex(self.game, vertex)))

    def is_legal(self, colour: str, vertex: str) -> str:
        position, action = self._turn_of(colour), self._action(vertex)
        return str(int(action is not None and position.legal()[action]))

    def undo(self) -> None:
        if len(self._history) == 1:
            raise InputError("cannot undo")
        self._history.pop()

    def reg_genmove(self, colour: str) -> str:
        position, effort = self._turn_of(colour), self._player.effort
        empty_points = int((go.stones_of(position) == EMPTY).sum())
        seconds = self._clocks[position.to_play].allowance(empty_points)
        if seconds < math.inf:
            effort = Effort(
                self._on_the_clock.simulations, min(seconds, self._on_the_clock.seconds)
            )
        action = self._player.move(position, effort)
        return "resign" if action == RESIGN else self.game.move_name(action)

    def genmove(self, colour: str) -> str:
        started = time.perf_counter()
        self.play(colour, vertex := self.reg_genmove(colour))
        self._clocks[_colour(colour)].spend(time.perf_counter() - started)
        return vertex

    kgs_genmove_cleanup = genmove

    def fixed_handicap(self, stones: str) -> str:
        return self._set_handicap(go.handicap_points(self.game.size, _whole(stones)))

    def place_free_handicap(self, stones: str) -> str:
        """The fixed points; on a board that has too few, the engine may place fewer stones."""
        size, wanted = self.game.size, _whole(stones)
        if not 2 <= wanted < size * size:
            raise InputError("invalid number of stones")
        if size < 7:
            return self._set_handicap([(size - 2) * size + 1, 2 * size - 2])
        most = 9 if size % 2 and size > 7 else 4
        return self._set_handicap(go.handicap_points(size, min(wanted, most)))

    def set_free_handicap(self, *vertices: str) -> None:
        points, passing = list(map(self._action, vertices)), self.game.size**2
        on_board = {point for point in points if point is not None and point != passing}
        if not 2 <= len(on_board) == len(points) < passing:
            raise InputError("bad vertex list")
        self._set_handicap(sorted(on_board))

    def loadsgf(self, file: str, before_move: str = str(sgf.MAX_BYTES)) -> None:
        number = _whole(before_move)
        try:
            record = sgf.read_sgf(read_bytes("./-" if file == "-" else file, sgf.MAX_BYTES))
        except InputError as error:
            # The protocol fixes the reply. Board programs show this stream in their consoles.
            print(f"{file!a}: {error}", file=sys.stderr)
            raise InputError("cannot load file") from error
        if record.komi_note:
            print(f"{file!a}: {record.komi_note!a}", file=sys.stderr)
        position = record.before_move(number)
        self._set_history([*(turn.before for turn in record.turns[: number - 1]), position])

    def showboard(self) -> str:
        return f"\n{self.game.draw(self.position.state)}"

    def list_stones(self, colour: str) -> str:
        return self._names(np.flatnonzero(go.stones_of(self.position) == _colour(colour)).tolist())

    def final_score(self) -> str:
        return str(final_count(self.position, self._player.evaluator))

    def final_status_list(self, status: str) -> str:
        """A chain to a line. Stones in a seki are listed as alive."""
        if status not in ("alive", "dead", "seki"):
            raise InputError("syntax error")
        dead, chains = (
            final_count(self.position, self._player.evaluator).dead,
            go.chains(self.position),
        )
        listed = set(chains[dead == (status == "dead")]) - {0} if status != "seki" else set()
        return "\n".join(self._names(np.flatnonzero(chains == c).tolist()) for c in sorted(listed))

    def time_settings(self, main: str, period: str, stones: str) -> None:
        clock = Clock(_number(period), _whole(stones), _number(main))
        unlimited = (clock.period and not clock.period_stones) or not (clock.left or clock.period)
        self._full_clock = Clock() if unlimited else clock
        if not clock.period:
            clock.period_stones = 0
        self._clocks = [replace(self._full_clock) for _ in range(2)]

    def kgs_time_settings(
        self, kind: str, main: str = "0", period: str = "0", n: str = "0"
    ) -> None:
        """Japanese overtime is kept as one move to a period, so no period is ever used up."""
        if kind not in ("none", "absolute", "byoyomi", "canadian"):
            raise InputError("syntax error")
        self.time_settings(main, period, "1" if kind == "byoyomi" else n)

    def time_left(self, colour: str, seconds: str, stones: str) -> None:
        clock = self._clocks[_colour(colour)]
        clock.left, clock.stones = _number(seconds), _whole(stones)
        clock.stones = min(clock.stones, clock.period_stones or clock.stones)

    def lz_analyze(self, *arguments: str) -> Reply:
        position, seconds = self._analysis_arguments(arguments)

        def stream() -> Generator[str, None, None]:
            search = self._player.search
            search.set_position(position)
            search.run(FIRST_ANALYSIS)
            while True:
                search.run(seconds=seconds, stop=self._is_interrupted)
                yield self._analysis_line()
                if self._is_interrupted():
                    return

        return stream()

    def lz_genmove_analyze(self, *arguments: str) -> Reply:
        position, _ = self._analysis_arguments(arguments)
        vertex = self.genmove("bw"[position.to_play])
        return (line for line in (self._analysis_line(), f"play {vertex}"))

    def _analysis_arguments(self, arguments: tuple[str, ...]) -> tuple[Position, float]:
        """An optional colour, then centiseconds between lines, with or without `interval`."""
        words = [word for word in arguments if word != "interval"]
        colour = words.pop(0) if words and words[0].isalpha() else "bw"[self.position.to_play]
        if len(words) > 1:
            raise InputError("syntax error")
        return self._turn_of(colour), (_whole(words[0]) / 100 if words else 0) or ANALYSIS_SECONDS

    def _analysis_line(self) -> str:
        search, parts = self._player.search, []
        for order, edge in enumerate(ranked_moves(search, limit=ANALYSED_MOVES)):
            if edge.visits:
                rate = chance(edge.worth)
                bound = max(0.0, rate - 1 / math.sqrt(edge.visits))
                parts.append(
                    f"info move {edge.move} visits {edge.visits} winrate {10_000 * rate:.0f} "
                    f"prior {10_000 * edge.prior:.0f} lcb {10_000 * bound:.0f} order {order} pv "
                    + " ".join(step.move for step in expected_line(search, edge))
                )
        return " ".join(parts)

    def _action(self, vertex: str) -> int | None:
        """None for a point that lies off this board."""
        if not re.fullmatch(r"pass|[a-hj-z][1-9][0-9]?", vertex, re.IGNORECASE):
            raise InputError("syntax error")
        with suppress(InputError):
            return go.vertex(self.game, vertex)
        return None

    def _turn_of(self, colour: str) -> Position:
        return go.with_turn(self.position, _colour(colour))

    def _set_history(self, history: list[Position]) -> None:
        if go.go_of(history[-1]).size != self.game.size:
            self._player = self._new_player(go.go_of(history[-1]))
        self._history = history

    def _set_handicap(self, points: list[int]) -> str:
        stones = go.stones_of(self.position)
        if (stones != EMPTY).any():
            raise InputError("board not empty")
        stones[points] = BLACK
        self._history = [go.with_turn(go.with_stones(self.position, stones), WHITE)]
        return self._names(points)

    def _names(self, points: list[int]) -> str:
        return " ".join(map(self.game.move_name, points))


def _colour(word: str) -> int:
    if word.lower() not in COLOURS:
        raise InputError("invalid color")
    return COLOURS[word.lower()]


def _whole(word: str) -> int:
    if not word.isdecimal() or len(word) > 10:
        raise InputError("syntax error")
    return int(word)


def _number(word: str) -> float:
    try:
        number = float(word)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError("syntax error")
    return number
