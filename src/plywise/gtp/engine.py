"""The GTP commands of a Go engine."""

import json
import math
import sys
import time
from collections.abc import Callable, Generator
from dataclasses import replace
from importlib.metadata import version

import numpy as np

from plywise.errors import InputError
from plywise.formats import sgf
from plywise.formats.text import read_bytes
from plywise.games.go import MAX_KOMI, SIZES, Go
from plywise.games.go import positions as go
from plywise.games.go.board import EMPTY
from plywise.games.go.scoring import Rules
from plywise.games.position import Position
from plywise.gtp.analysis import Request
from plywise.gtp.clock import Clock
from plywise.gtp.server import Reply
from plywise.gtp.words import action_of, colour_of, number, whole
from plywise.planning.go.player import GoPlayer
from plywise.planning.search.players import RESIGN, Effort

LEELA_ZERO = "0.17"
"""The version whose commands it has. Lizzie refuses an engine that gives a lower one."""
FIRST_ANALYSIS = 16
COMMANDS = """
    name version boardsize clear_board komi get_komi play genmove reg_genmove undo
    fixed_handicap place_free_handicap set_free_handicap loadsgf showboard list_stones final_score
    final_status_list time_settings time_left kgs-time_settings kgs-genmove_cleanup lz-analyze
    lz-genmove_analyze is_legal kgs-rules kata-set-rules kata-get-rules kata-analyze
    kata-genmove_analyze""".split()  # noqa: SIM905


class Engine:
    """Each command is the method of its name. `new_player` is called for each size of board."""

    def __init__(
        self,
        start: Position,
        new_player: Callable[[Go], GoPlayer],
        on_the_clock: Effort,
        is_interrupted: Callable[[], bool],
    ) -> None:
        self._new_player, self._on_the_clock = new_player, on_the_clock
        self._is_interrupted = is_interrupted
        self._player, self._full_clock = new_player(go.go_of(start)), Clock()
        self._history = [start]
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
        return f"{LEELA_ZERO} (Plywise {version('plywise')})"

    def boardsize(self, size: str) -> None:
        if whole(size) not in SIZES:
            raise InputError("unacceptable size")
        self._set_history([self._empty(self.game._replace(size=int(size)))])
        self.clear_board()

    def clear_board(self) -> None:
        self._history = [self._empty(self.game)]
        self._clocks = [replace(self._full_clock) for _ in range(2)]

    def komi(self, komi: str) -> None:
        """An engine must accept any. Past the limit, more komi changes no game."""
        points = max(-MAX_KOMI, min(MAX_KOMI, number(komi)))
        self._history = [go.with_komi(position, points) for position in self._history]

    def get_komi(self) -> str:
        return f"{self.game.komi:g}"

    def play(self, colour: str, vertex: str) -> None:
        """A board program's rules may allow a repetition or a suicide that ours do not."""
        position = self._turn_of(colour)
        if vertex.lower() != "resign":
            action = action_of(self.game, vertex)
            if action is None or (go.stones_of(position)[action : action + 1] != EMPTY).any():
                raise InputError("illegal move")
            self._history.append(position.after(action))

    def is_legal(self, colour: str, vertex: str) -> str:
        position, action = self._turn_of(colour), action_of(self.game, vertex)
        return str(int(action is not None and position.legal()[action]))

    def undo(self) -> None:
        if len(self._history) == 1:
            raise InputError("cannot undo")
        self._history.pop()

    def reg_genmove(self, colour: str) -> str:
        return self._choice(colour, cleans_up=False)

    def _choice(self, colour: str, cleans_up: bool) -> str:
        position, effort = self._turn_of(colour), self._player.effort
        empty_points = int((go.stones_of(position) == EMPTY).sum())
        seconds = self._clocks[position.to_play].allowance(empty_points)
        if seconds < math.inf:
            effort = Effort(
                self._on_the_clock.simulations, min(seconds, self._on_the_clock.seconds)
            )
        action = self._player.move(position, effort, cleans_up=cleans_up)
        return "resign" if action == RESIGN else self.game.move_name(action)

    def genmove(self, colour: str) -> str:
        return self._play_choice(colour, cleans_up=False)

    def kgs_genmove_cleanup(self, colour: str) -> str:
        return self._play_choice(colour, cleans_up=True)

    def _play_choice(self, colour: str, cleans_up: bool) -> str:
        started = time.perf_counter()
        self.play(colour, vertex := self._choice(colour, cleans_up))
        self._clocks[colour_of(colour)].spend(time.perf_counter() - started)
        return vertex

    def fixed_handicap(self, stones: str) -> str:
        return self._set_handicap(go.handicap_points(self.game.size, whole(stones)))

    def place_free_handicap(self, stones: str) -> str:
        """The fixed points; on a board that has too few, the engine may place fewer stones."""
        size, wanted = self.game.size, whole(stones)
        if not 2 <= wanted < size * size:
            raise InputError("invalid number of stones")
        if size < 7:
            return self._set_handicap([(size - 2) * size + 1, 2 * size - 2])
        most = 9 if size % 2 and size > 7 else 4
        return self._set_handicap(go.handicap_points(size, min(wanted, most)))

    def set_free_handicap(self, *vertices: str) -> None:
        points, passing = [action_of(self.game, each) for each in vertices], self.game.size**2
        on_board = {point for point in points if point is not None and point != passing}
        if not 2 <= len(on_board) == len(points) < passing:
            raise InputError("bad vertex list")
        self._set_handicap(sorted(on_board))

    def loadsgf(self, file: str, before_move: str = str(sgf.MAX_BYTES)) -> None:
        move = whole(before_move)
        try:
            record = sgf.read_sgf(read_bytes("./-" if file == "-" else file, sgf.MAX_BYTES))
        except InputError as error:
            # The protocol fixes the reply. Board programs show this stream in their consoles.
            print(f"{file!a}: {error}", file=sys.stderr)
            raise InputError("cannot load file") from error
        if record.komi_note:
            print(f"{file!a}: {record.komi_note!a}", file=sys.stderr)
        position = record.before_move(move)
        self._set_history([*(turn.before for turn in record.turns[: move - 1]), position])

    def showboard(self) -> str:
        return f"\n{self.game.draw(self.position.state)}"

    def list_stones(self, colour: str) -> str:
        return self._names(
            np.flatnonzero(go.stones_of(self.position) == colour_of(colour)).tolist()
        )

    def final_score(self) -> str:
        return str(self._player.referee.count(self.position))

    def final_status_list(self, status: str) -> str:
        """A chain to a line. Stones in a seki are listed as alive."""
        if status not in ("alive", "dead", "seki"):
            raise InputError("syntax error")
        dead, chains = (
            self._player.referee.count(self.position).dead,
            go.chains(self.position),
        )
        listed = set(chains[dead == (status == "dead")]) - {0} if status != "seki" else set()
        return "\n".join(self._names(np.flatnonzero(chains == c).tolist()) for c in sorted(listed))

    def time_settings(self, main: str, period: str, stones: str) -> None:
        clock = Clock(number(period), whole(stones), number(main))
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
        clock = self._clocks[colour_of(colour)]
        clock.left, clock.stones = number(seconds), whole(stones)
        clock.stones = min(clock.stones, clock.period_stones or clock.stones)

    def kgs_rules(self, name: str) -> None:
        if not (rules := Rules.named(name)):
            raise InputError("unknown rules")
        self._history = [go.with_rules(position, rules) for position in self._history]

    def kata_set_rules(self, *words: str) -> None:
        """A name, or an object of which only the way of counting is heeded."""
        text = "".join(words).upper()
        if text.startswith("{"):
            bonus = {"N-1": Rules.AGA, "0": Rules.NEW_ZEALAND}
            areas = (rules for key, rules in bonus.items() if f'BONUS":"{key}"' in text)
            text = Rules.JAPANESE if "TERRITORY" in text else next(areas, Rules.CHINESE)
        self.kgs_rules(text)

    def kata_get_rules(self) -> str:
        rules = Rules.of(self.position.state)
        scoring, tax = ("TERRITORY", "SEKI") if rules == Rules.JAPANESE else ("AREA", "NONE")
        bonus = ("0", "N-1", "N")[rules.compensation(2)]
        fixed = {"hasButton": False, "ko": "POSITIONAL", "suicide": False}
        return json.dumps(fixed | {"scoring": scoring, "tax": tax, "whiteHandicapBonus": bonus})

    def lz_analyze(self, *arguments: str) -> Reply:
        return self._stream(Request.read(self.position, arguments, is_kata=False))

    def kata_analyze(self, *arguments: str) -> Reply:
        return self._stream(Request.read(self.position, arguments, is_kata=True))

    def lz_genmove_analyze(self, *arguments: str) -> Reply:
        return self._analysed_move(Request.read(self.position, arguments, is_kata=False))

    def kata_genmove_analyze(self, *arguments: str) -> Reply:
        return self._analysed_move(Request.read(self.position, arguments, is_kata=True))

    def _stream(self, asked: Request) -> Generator[str, None, None]:
        search, referee = self._player.search, self._player.referee
        asked.position = referee.between_people(asked.position)
        search.set_position(
            asked.position, moves=asked.position.legal() if asked.moves is None else asked.moves
        )
        search.run(FIRST_ANALYSIS)
        while True:
            search.run(seconds=asked.seconds, stop=self._is_interrupted)
            yield asked.line(search, referee)
            if self._is_interrupted():
                search.start_from(search.forest.states)  # Its root's moves are not a player's.
                return

    def _analysed_move(self, asked: Request) -> Generator[str, None, None]:
        vertex = self.genmove("bw"[asked.position.to_play])
        yield asked.line(self._player.search, self._player.referee)
        yield f"play {vertex}"

    def _empty(self, game: Go) -> Position:
        return go.with_rules(Position.start(game), Rules.of(self.position.state))

    def _turn_of(self, colour: str) -> Position:
        return go.with_turn(go.noting_handicap(self.position, mover := colour_of(colour)), mover)

    def _set_history(self, history: list[Position]) -> None:
        if go.go_of(history[-1]).size != self.game.size:
            self._player = self._new_player(go.go_of(history[-1]))
        self._history = history

    def _set_handicap(self, points: list[int]) -> str:
        if (go.stones_of(self.position) != EMPTY).any():
            raise InputError("board not empty")
        self._history = [go.with_handicap_stones(self._empty(self.game), points)]
        return self._names(points)

    def _names(self, points: list[int]) -> str:
        return " ".join(map(self.game.move_name, points))
