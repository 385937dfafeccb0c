"""Replaying the main line of a record's first game."""

import re
from typing import Any, NamedTuple

from pysgf import GoGame, Move, ParseError

from plywise.errors import InputError, naming
from plywise.formats.text import check_size, decode
from plywise.games.go import COLOURS, Go
from plywise.games.go_board import BLACK, EMPTY, WHITE
from plywise.games.go_positions import (
    after_record_move,
    go_of,
    handicap_points,
    stones_of,
    with_stones,
    with_turn,
)
from plywise.games.twoplayer import Position
from plywise.planning.review import Turn

MAX_BYTES = 4_000_000
MAX_VALUES = 20_000
MAX_NODES = 3_000
HANDICAP_KOMI = 0.5
SUICIDE_RULES = re.compile("nz|zealand|goe|^ing|tromp", re.IGNORECASE)
START = re.compile(r"\(\s*(?:;|(?=[A-Z]{1,2}\[))")
TOKEN = re.compile(r"\[(?:[^\]\\]++|\\.)*+\]?|[();]", re.DOTALL)
LETTERS = "BW"


class Record(NamedTuple):
    turns: list[Turn]
    end: Position
    nodes: list[Any]
    """pysgf's nodes: the root, and then each turn's."""

    def before_move(self, number: int) -> Position:
        """The position in which move `number`, from 1, was played; the end, after the last."""
        if number < 1:
            raise InputError(f"moves are numbered from 1, not {number}")
        return self.turns[number - 1].before if number <= len(self.turns) else self.end


def read_sgf(data: bytes, komi: float | None = None) -> Record:
    """Replay a record. `komi` takes the place of its own."""
    check_size(len(data), MAX_BYTES)
    nodes = _main_line(decode(data))
    root = nodes[0]
    if str(root.get_property("GM", 1)).strip() not in ("1", ""):
        raise InputError(f"not a game of Go: it has GM[{root.get_property('GM'):.10}]")
    position = Position.start(Go(_size(root), _komi(root) if komi is None else komi))
    first_mover = next((key for node in nodes for key in LETTERS if key in node.properties), "W")
    if root.handicap >= 2 and first_mover == "W" and not any("AB" in n.properties for n in nodes):
        points = handicap_points(go_of(position).size, root.handicap)
        root.set_property("AB", [letters_of(go_of(position), point) for point in points])
    allow_suicide = bool(SUICIDE_RULES.search(root.ruleset))
    record = Record([], position, [root])
    for node in nodes:
        number = len(record.turns) + 1
        position = _set_up(position, node, number)
        for colour, key in enumerate(LETTERS):
            for text in node.get_list_property(key, []):
                place = f"move {len(record.turns) + 1} ({COLOURS[colour]}"
                action = _action(go_of(position), text, f"{place})")
                record.turns.append(Turn(with_turn(position, colour), action))
                record.nodes.append(node)
                with naming(f"{place} {position.game.move_name(action)})"):
                    position = after_record_move(*record.turns[-1], allow_suicide)
    return record._replace(end=with_turn(position, position.to_play))


def _main_line(text: str) -> list[Any]:
    """The main line ends at the first closing bracket. pysgf gets it without its opening ones,
    since it recurses at each, and some servers nest every move."""
    if not (start := START.search(text)):
        raise InputError("not an SGF record, which starts with (;")
    parts, last = [], start.end()
    for values, token in enumerate(TOKEN.finditer(text, last)):
        if values > MAX_VALUES:
            raise InputError(f"the main line has more than the limit of {MAX_VALUES:,} parts")
        if token[0] in "()":
            parts.append(text[last : token.start()])
            last = token.end()
        if token[0] == ")":
            break
    else:
        raise InputError(f"line {text.rstrip().count(chr(10)) + 1}: the record is cut short")
    try:
        nodes: list[Any] = GoGame.parse_sgf(f"(;{' '.join(parts).rstrip()})").nodes_in_tree
    except ParseError as error:
        found = str(error).partition(" at ")[2].removesuffix(")").strip()
        line = text.count("\n", 0, max(0, text.find(found[:12]))) + 1
        raise InputError(f"line {line}: not SGF at {found!r}") from error
    except ValueError as error:
        raise InputError("the handicap, HA, is not a number") from error
    if len(nodes) > MAX_NODES:
        raise InputError(f"the main line has more than the limit of {MAX_NODES:,} nodes")
    return nodes


def _size(root: Any) -> int:
    try:
        width, height = root.board_size
    except ValueError as error:
        raise InputError(f"the size SZ[{root.get_property('SZ'):.20}] is not a number") from error
    if width != height:
        raise InputError(f"the board must be square, not {width}x{height}")
    return int(width)


def _komi(root: Any) -> float:
    text = str(root.get_property("KM", "")).strip().replace(",", ".")
    try:
        komi = float(text or (HANDICAP_KOMI if root.handicap >= 2 else Go().komi))
    except ValueError as error:
        raise InputError(f"the komi KM[{text:.20}] is not a number") from error
    if text.isdigit() and komi >= 100 and komi % 25 == 0:
        return komi / (50 if komi % 50 else 100)  # Fox writes hundredths: 375 stones, 650 points.
    return komi


def _set_up(position: Position, node: Any, number: int) -> Position:
    game, place = go_of(position), f"the setup before move {number}"
    if any(key in node.properties for key in ("AE", "AB", "AW")):
        stones = stones_of(position)
        grid = stones.reshape(game.size, game.size)
        for key, colour in (("AE", EMPTY), ("AB", BLACK), ("AW", WHITE)):
            for text in filter(str.strip, node.get_list_property(key, [])):
                corners = [divmod(_action(game, end, place), game.size) for end in text.split(":")]
                rows, columns = zip(*corners, strict=True)
                grid[min(rows) : max(rows) + 1, min(columns) : max(columns) + 1] = colour
        position = with_stones(position, stones)
        if number == 1 and WHITE not in stones and BLACK in stones:
            position = with_turn(position, WHITE)
    if player := node.get_property("PL", "").strip().upper():
        position = with_turn(position, WHITE if player in ("W", "2") else BLACK)
    return position


def _action(game: Go, text: str, place: str) -> int:
    letters = text.strip().lower()
    if letters in ("", "tt", "pass"):
        return game.size**2
    if len(letters) != 2 or not set(letters) <= set(Move.SGF_COORD[: game.size]):
        raise InputError(f"{place}: [{text:.20}] is not a point of a {game.size}x{game.size} board")
    column, row = map(Move.SGF_COORD.index, letters)
    return int(row * game.size + column)


def letters_of(game: Go, action: int) -> str:
    row, column = divmod(action, game.size)
    return "" if row == game.size else str(Move.SGF_COORD[column] + Move.SGF_COORD[row])
