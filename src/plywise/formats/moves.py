"""A two-player game as the list of its moves."""

import re

from plywise.errors import naming
from plywise.formats.sgf import Record
from plywise.formats.text import STANDARD_INPUT, decode, read_bytes
from plywise.games.twoplayer import Game, Position
from plywise.planning.search.review import Turn

MAX_BYTES = 100_000


def read_moves(game: Game, text: str) -> Record:
    """The moves so far, with commas between. Names of one character need none."""
    if text == STANDARD_INPUT:
        text = decode(read_bytes(text, MAX_BYTES))
    names = re.split("[,\r\n]", text)
    if all(len(game.move_name(action)) == 1 for action in range(game.num_actions())):
        names = [mark for name in names for mark in name]
    turns, position = [], Position.start(game)
    for number, name in enumerate(filter(str.strip, names), 1):
        with naming(f"move {number}"):
            turns.append(Turn(position, position.action_named(name)))
        position = position.after(turns[-1].action)
    return Record(turns, position)


def write_moves(position: Position) -> str:
    return ",".join(map(position.game.move_name, position.moves)) + "\n"
