"""A game that was played, or a record that was reviewed, as SGF."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import cast

from plywise.errors import InputError
from plywise.formats.sgf.reading import LETTERS, SETUP, Record, letters_of, moves_in
from plywise.formats.sgf.tree import Node, next_game
from plywise.games.go import COLOURS, Go
from plywise.games.go.board import HANDICAP
from plywise.games.go.positions import go_of, handicap_points
from plywise.games.go.scoring import Rules
from plywise.games.position import Position
from plywise.planning.search.review import MoveReview, mistakes

SHOWN_MOVES = 6
VERDICTS = {"BM", "DO", "IT", "TE"}
"""A move may have only one of these."""
NOTE = re.compile(
    rb"(?:(?:\r?\n){2}|\A)Black's chance of winning: \d+%\."
    rb"(?: (?:Black|White) leads by about [\d.]+\.)?"
    rb"(?: (?:(A mistake of)|It loses) \d+%(?: and [\d.]+ points)?; \w+ was better\.)?"
    rb"(?: Take care: [^.]*\.)?"
)


def write_sgf(position: Position, properties: Mapping[str, str]) -> str:
    """A game that was played from the start, or a fixed handicap, with the colours taking turns."""
    game, handicap = go_of(position), int(position.state[HANDICAP])
    header = {"GM": "1", "FF": "4", "SZ": str(game.size), "KM": str(float(game.komi))}
    root = Node.of({**header, "RU": Rules.of(position.state).title_words, **properties})
    if handicap:
        root.set("HA", str(handicap))
        points = handicap_points(game.size, handicap)
        root.properties["AB"] = [letters_of(game, point).encode() for point in points]
    moves = enumerate(position.moves, bool(handicap))
    root.children = _line(game, ((n % 2, action) for n, action in moves))[:1]
    return f"{root.as_sgf()}\n"


def commented_sgf(record: Record, reviews: Sequence[MoveReview], caution: str = "") -> str:
    """The whole file, with each move's chance of winning and a variation for each mistake.

    These take the place of an earlier review's. With no reviews, nothing changes.
    """
    root, place = cast(tuple[Node, slice], next_game(record.text))
    if reviews:
        _annotate(list(root.main_line()), go_of(record.end), reviews, caution)
    parts, done = [record.text[: place.start], root.as_sgf()], place.stop
    with suppress(InputError):  # What cannot be read is kept as it is.
        while game := next_game(record.text, done):
            root, place = game
            parts += [record.text[done : place.start], root.as_sgf()]
            done = place.stop
    return f"{''.join(parts)}{record.text[done:].rstrip()}\n"


def _annotate(line: list[Node], game: Go, reviews: Sequence[MoveReview], caution: str) -> None:
    for node in line:
        _remove_review(node)
    parents = {child: parent for parent, child in pairwise(line)}
    turns = [node for node in line for _ in moves_in(node)]
    worst = {reviewed.number for reviewed in mistakes(reviews)}
    for reviewed in reviews:
        node = turns[reviewed.number - 1]
        note = f"Black's chance of winning: {reviewed.chance:.0%}."
        if reviewed.lead is not None:
            note += f" {COLOURS[reviewed.lead < 0]} leads by about {abs(reviewed.lead):.1f}."
        if reviewed.number in worst:
            # The words tell the next review whose mark it is.
            verdict = "It loses" if node.properties.keys() & VERDICTS else "A mistake of"
            points = f" and {reviewed.points:.1f} points" if reviewed.points else ""
            note += f" {verdict} {reviewed.loss:.0%}{points}; {reviewed.better[0].move} was better."
            if not node.properties.keys() & VERDICTS:
                node.set("BM", "1")
            if node in parents and not node.properties.keys() & SETUP:
                moves = ((edge.player, edge.action) for edge in reviewed.better[:SHOWN_MOVES])
                better = _line(game, moves)[0]
                better.set("C", _caption(better))
                parents[node].children.append(better)
        if caution and (reviewed.number == 1 or reviewed.number in worst):
            note += f" Take care: {caution}."
        comments = node.properties.setdefault("C", [b""])
        comments[-1] += b"\n\n" * bool(comments[-1]) + note.encode()


def _remove_review(node: Node) -> None:
    """Whatever a person has added since stays, and so does a variation that they have changed."""
    comments = node.properties.get("C", [])
    if any(found[1] for comment in comments for found in NOTE.finditer(comment)):
        node.properties.pop("BM", None)
    comments[:] = [NOTE.sub(b"", comment) for comment in comments]
    node.children[1:] = [child for child in node.children[1:] if not _is_suggestion(child)]


def _is_suggestion(first: Node) -> bool:
    return first.text("C") == _caption(first) and all(
        len(node.properties) == 1 + (node is first) and len(node.children) < 2
        for node in first.main_line()
    )


def _caption(first: Node) -> str:
    length = sum(1 for _ in first.main_line())
    return f"Plywise's better line, {length} deep."


def _line(game: Go, moves: Iterable[tuple[int, int]]) -> list[Node]:
    """A node for each colour and action, each the child of the last."""
    nodes = [Node.of({LETTERS[colour]: letters_of(game, action)}) for colour, action in moves]
    for parent, child in pairwise(nodes):
        parent.children.append(child)
    return nodes
