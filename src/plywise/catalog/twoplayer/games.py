"""A two-player game by its name, and its positions from what users give."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from plywise import catalog
from plywise.errors import InputError, PlywiseError, naming
from plywise.formats.sgf import MAX_BYTES, Record, read_sgf
from plywise.formats.text import STANDARD_INPUT, decode, read_bytes
from plywise.games.checking import Findings, check_game
from plywise.games.loading import Options, load_game
from plywise.games.twoplayer import Game, Position
from plywise.planning.review import Turn

MAX_MOVES_BYTES = 100_000
QUICK_CHECK_GAMES = 2


class Rules(NamedTuple):
    name: str
    """What labels its weights: `go`, `connect4`, or a user's `FILE.py:Class` without its folder."""
    source: str
    """What `load_game` takes, from any working directory."""
    game: Game
    file: str | None
    """A user's file, as typed."""

    @contextmanager
    def explaining_faults(self) -> Iterator[None]:
        """Report an error from a user's compiled rules, which has no line number to give."""
        try:
            yield
        except (ArithmeticError, AssertionError, LookupError, ValueError) as error:
            if self.file is None or isinstance(error, PlywiseError):
                raise
            raise InputError(
                f"{self.file}: the rules raised {type(error).__name__}: {error}. "
                "`plywise check` with more --games may find the line"
            ) from error


def open_game(name: str, options: Options | None = None) -> Rules:
    """`go`, `connect4` or `FILE.py:Class`. A user's game gets a quick check first."""
    rules = _load(name, options)
    if rules.file:
        check_game(rules.game, rules.file, QUICK_CHECK_GAMES)
    rules.game.initial()  # It refuses settings that are out of range.
    return rules


def check(name: str, options: Options | None = None, games: int = 100, seed: int = 0) -> Findings:
    rules = _load(name, options)
    return check_game(rules.game, rules.file or name, games, seed)


def read_record(source: str | Path, komi: float | None = None) -> Record:
    """A Go record, or standard input for `-`."""
    return read_sgf(read_bytes(source, MAX_BYTES), komi)


def read_moves(game: Game, text: str) -> Record:
    """The moves so far, with commas between. Names of one character need none."""
    if text == STANDARD_INPUT:
        text = decode(read_bytes(text, MAX_MOVES_BYTES))
    names = re.split("[,\r\n]", text)
    if all(len(game.move_name(action)) == 1 for action in range(game.num_actions())):
        names = [mark for name in names for mark in name]
    turns, position = [], Position.start(game)
    for number, name in enumerate(filter(str.strip, names), 1):
        with naming(f"move {number}"):
            turns.append(Turn(position, position.action_named(name)))
        position = position.after(turns[-1].action)
    return Record(turns, position)


def _load(name: str, options: Options | None) -> Rules:
    try:
        entry = catalog.find(name, "play")
    except InputError:
        entry = None
    if entry is None or entry.family != "twoplayer":
        raise InputError(f"{name}: a two-player game is go, connect4 or FILE.py:Class")
    if entry.rules:
        return Rules(name, entry.rules, load_game(entry.rules, options), None)
    file, _, rules = name.rpartition(":")
    path = Path(file).resolve()
    return Rules(f"{path.name}:{rules}", f"{path}:{rules}", load_game(name, options), file)
