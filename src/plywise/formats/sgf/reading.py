"""Replaying the main line of a record's first game."""

import re
from itertools import islice
from string import ascii_lowercase
from typing import NamedTuple

from plywise.errors import InputError, naming
from plywise.formats.sgf.charset import record_text
from plywise.formats.sgf.header import Header, Komi
from plywise.formats.sgf.servers import as_sgf
from plywise.formats.sgf.tree import START, Node, line_at, next_game
from plywise.formats.text import check_size
from plywise.games.go import COLOURS, Go
from plywise.games.go.board import BLACK, EMPTY, WHITE
from plywise.games.go.positions import (
    after_record_move,
    go_of,
    handicap_points,
    noting_handicap,
    stones_of,
    with_handicap_stones,
    with_rules,
    with_stones,
    with_turn,
)
from plywise.games.go.scoring import Rules
from plywise.games.position import Position
from plywise.planning.search.review import Turn

MAX_BYTES = 4_000_000
MAX_NODES = 3_000
LETTERS = "BW"
SETUP = {"AE": EMPTY, "AB": BLACK, "AW": WHITE}
MOVE = re.compile(r";\s*[BW]\s*\[")


class Record(NamedTuple):
    turns: list[Turn]
    end: Position
    nodes: tuple[Node, ...] = ()
    """The root, and then each turn's node."""
    text: str = ""
    """The whole file, with every game and variation."""
    komi_note: str | None = None
    """Which komi was taken and why, if the record does not plainly give it."""

    def before_move(self, number: int) -> Position:
        """The position in which move `number`, from 1, was played; the end, after the last."""
        if number < 1:
            raise InputError(f"moves are numbered from 1, not {number}")
        return self.turns[number - 1].before if number <= len(self.turns) else self.end


def read_sgf(data: bytes, komi: float | None = None, rules: Rules | None = None) -> Record:
    """Replay an SGF, GIB or NGF record. `komi` and `rules` take the place of its own."""
    check_size(len(data), MAX_BYTES)
    text = as_sgf(record_text(data).lstrip("\ufeff"))
    line = _main_line(text)
    header = Header(line)
    points, note = header.komi if komi is None else Komi(komi)
    position = _start(Go(header.size, points), header.handicap, line)
    position = with_rules(position, rules or header.rules(points))
    turns: list[Turn] = []
    nodes, allow_suicide = line[:1], header.allows_suicide
    for node in line:
        position = _set_up(position, node, len(turns) + 1)
        for colour, point in moves_in(node):
            place = f"move {len(turns) + 1} ({COLOURS[colour]}"
            action = _action(go_of(position), point, f"{place})")
            if colour == WHITE:
                position = noting_handicap(position)
            turns.append(Turn(with_turn(position, colour), action))
            nodes.append(node)
            with naming(f"{place} {position.game.move_name(action)})"):
                position = after_record_move(*turns[-1], allow_suicide)
    return Record(
        turns,
        with_turn(noting_handicap(position, position.to_play), position.to_play),
        tuple(nodes),
        text,
        note,
    )


def moves_in(node: Node) -> list[tuple[int, str]]:
    """Each move's colour and point. A node should hold one at most."""
    keys = [key for key in node.properties if key in tuple(LETTERS)]
    return [(LETTERS.index(key), point) for key in keys for point in node.texts(key)]


def _main_line(text: str) -> list[Node]:
    if not (game := next_game(text)):
        raise InputError("not a Go record: SGF starts with (; and this is not GIB or NGF either")
    root, place = game
    following = START.search(text, place.stop)
    if MOVE.search(text, place.stop, following.start() if following else len(text)):
        raise InputError(f"{line_at(text, place.stop)}: a ) ends the game, but more moves follow")
    line = list(islice(root.main_line(), MAX_NODES + 1))
    if len(line) > MAX_NODES:
        raise InputError(f"the main line has more than the limit of {MAX_NODES:,} nodes")
    return line


def _start(game: Go, handicap: int, line: list[Node]) -> Position:
    """The empty board, or the usual stones of a handicap that the record does not place."""
    position = Position.start(game)
    first_mover = next((colour for node in line for colour, _ in moves_in(node)), WHITE)
    if handicap < 2 or first_mover == BLACK or any("AB" in node.properties for node in line):
        return position
    with naming(f"the handicap of {handicap}"):
        return with_handicap_stones(position, handicap_points(game.size, handicap))


def _set_up(position: Position, node: Node, number: int) -> Position:
    game, place = go_of(position), f"the setup before move {number}"
    if node.properties.keys() & SETUP:
        stones = stones_of(position)
        grid = stones.reshape(game.size, game.size)
        for key, colour in SETUP.items():
            for text in filter(str.strip, node.texts(key)):
                corners = [divmod(_action(game, end, place), game.size) for end in text.split(":")]
                rows, columns = zip(*corners, strict=True)
                grid[min(rows) : max(rows) + 1, min(columns) : max(columns) + 1] = colour
        position = with_stones(position, stones)
        if number == 1 and WHITE not in stones and BLACK in stones:
            position = with_turn(position, WHITE)
    if player := node.text("PL").strip().upper():
        position = with_turn(position, WHITE if player[0] in "W2" else BLACK)
    return position


def _action(game: Go, text: str, place: str) -> int:
    letters = text.strip().lower()
    if letters in ("", "tt", "pass"):
        return game.size**2
    if len(letters) != 2 or not set(letters) <= set(ascii_lowercase[: game.size]):
        raise InputError(f"{place}: [{text:.20}] is not a point of a {game.size}x{game.size} board")
    column, row = map(ascii_lowercase.index, letters)
    return row * game.size + column


def letters_of(game: Go, action: int) -> str:
    row, column = divmod(action, game.size)
    return "" if row == game.size else ascii_lowercase[column] + ascii_lowercase[row]
