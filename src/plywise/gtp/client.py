"""Another Go program as a player, over GTP."""

import os
import queue
import shlex
import subprocess
import threading
import time
from contextlib import suppress

from plywise.errors import InputError, PlywiseError
from plywise.games.go.board import HANDICAP
from plywise.games.go.positions import go_of, handicap_points, vertex
from plywise.games.position import Position
from plywise.planning.search.players import RESIGN, Positions

MAX_LINE = 100_000
MAX_LINES = 10_000
PATIENCE = 120.0
CLEANUP = "kgs-genmove_cleanup"


class GtpPlayer:
    """Plays one game at a time, from the start or a fixed handicap. `close` ends the program."""

    def __init__(self, command: str, timeout: float = PATIENCE, seed: int = 0) -> None:
        self.command, self.timeout, self._seed = command, timeout, seed
        self._known: tuple[int, ...] | None = None
        """The moves on the program's board."""
        self._lines: queue.Queue[str] = queue.Queue(MAX_LINES)
        try:
            self._process = subprocess.Popen(
                command if os.name == "nt" else shlex.split(command) or [""],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                encoding="utf-8",
                errors="replace",
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(f"gtp:{command}: cannot be started: {cause}") from error
        threading.Thread(target=self._read, daemon=True).start()

    def choose(self, games: Positions) -> dict[int, int]:
        return {slot: self._move(position) for slot, position in games.items()}

    def ask(self, command: str) -> str:
        """Send one command, and return the reply."""
        assert self._process.stdin
        with suppress(OSError):  # The reader finds that the program has ended.
            print(command, file=self._process.stdin, flush=True)
        deadline, reply = time.monotonic() + self.timeout, list[str]()
        while len(reply) < MAX_LINES:
            try:
                line = self._lines.get(timeout=deadline - time.monotonic())
            except (queue.Empty, ValueError):
                raise self._fault(f"did not answer `{command}` in {self.timeout:g} s") from None
            if not line:
                raise self._fault(f"ended before it answered `{command}`")
            if reply and not line.strip():
                break
            if reply or line.startswith(("=", "?")):  # Some programs print a banner first.
                reply.append(line)
        text = "".join(reply)[1:].strip()
        if reply[0].startswith("?"):
            raise self._fault(f"refused `{command}`: {text:.200}")
        return text

    def close(self) -> None:
        assert self._process.stdin
        with suppress(OSError, subprocess.TimeoutExpired), self._process.stdin as commands:
            print("quit", file=commands, flush=True)
            self._process.wait(1)
        self._process.kill()
        self._process.wait()

    def _move(self, position: Position) -> int:
        game, moves, handicap = go_of(position), position.moves, int(position.state[HANDICAP])
        if self._known is None or moves[: len(self._known)] != self._known:
            self._begin_game(position)
        for number in range(len(self._known or ()), len(moves)):
            self.ask(f"play {'bw'[(number + bool(handicap)) % 2]} {game.move_name(moves[number])}")
        answer, self._known = self.ask(f"{self._genmove} {'bw'[position.to_play]}"), None
        if answer.lower() == "resign":
            return RESIGN
        with suppress(InputError):
            if position.legal()[action := vertex(game, answer)]:
                self._known = (*moves, action)
                return action
        raise self._fault(f"played the illegal move {answer[:40]!r} as move {len(moves) + 1}")

    def _begin_game(self, position: Position) -> None:
        game, self._known, self._seed = go_of(position), (), self._seed + 1
        for command in (f"boardsize {game.size}", "clear_board", f"komi {game.komi:g}"):
            self.ask(command)
        if handicap := int(position.state[HANDICAP]):
            points = map(game.move_name, handicap_points(game.size, handicap))
            self.ask(f"set_free_handicap {' '.join(points)}")
        # A match counts every stone as alive, so the program must not pass over dead ones.
        self._genmove = CLEANUP if self.ask(f"known_command {CLEANUP}") == "true" else "genmove"
        if self.ask("known_command set_random_seed") == "true":
            self.ask(f"set_random_seed {self._seed % 2**31}")

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as replies:
            while line := replies.readline(MAX_LINE):
                self._lines.put(line)
        self._lines.put("")

    def _fault(self, cause: str) -> PlywiseError:
        return PlywiseError(f"gtp:{self.command}: {cause}")
