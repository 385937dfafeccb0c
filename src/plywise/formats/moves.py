"""A game as the list of its moves and events."""

import re

from plywise.errors import naming
from plywise.formats.sgf import Record
from plywise.formats.text import STANDARD_INPUT, decode, read_bytes
from plywise.games.position import Position, step_name
from plywise.games.twoplayer import Game, events_of
from plywise.planning.search.review import Turn

MAX_BYTES = 400_000


def read_moves(game: Game, text: str) -> Record:
    """The moves so far, with commas between. Names of one character need none."""
    if text == STANDARD_INPUT:
        text = decode(read_bytes(text, MAX_BYTES))
    names = re.split("[,\r\n]", text)
    if all(len(step_name(game, step)) == 1 for step in range(-events_of(game), game.num_actions())):
        names = [mark for name in names for mark in name]
    turns, position = [], Position.start(game)
    for number, name in enumerate(filter(str.strip, names), 1):
        with naming(f"{'step' if events_of(game) else 'move'} {number}"):
            action = position.action_named(name)
        turns += [Turn(position, action)] * (not position.is_chance)
        position = position.after(action)
    return Record(turns, position)


def write_moves(position: Position) -> str:
    return ",".join(step_name(position.game, step) for step in position.history) + "\n"
