"""Adding lines of play to a record, as a person does who tries moves on its board."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, cast

from plywise.formats.sgf.reading import LETTERS, Record, letters_of, moves_in
from plywise.formats.sgf.tree import Node, next_game
from plywise.games.go.positions import go_of
from plywise.planning.search.review import Turn


class Line(NamedTuple):
    upto: int
    """How many of the record's moves come first."""
    turns: Sequence[Turn]


def with_lines(record: Record, main: Line, others: Sequence[Line], result: str) -> str:
    """The whole file. If `main` has moves, it becomes the main line, and `result` is its own."""
    root, place = cast(tuple[Node, slice], next_game(record.text))
    old = list(root.main_line())
    forks = [node for node, child in pairwise(old) for _ in moves_in(child)]
    forks = [root] * len(moves_in(root)) + forks + old[-1:]
    for line in (*others, main):
        node = forks[line.upto]
        for before, action in line.turns:
            move = LETTERS[before.to_play], letters_of(go_of(before), action)
            same = (c for c in node.children if moves_in(c) == [(before.to_play, move[1])])
            if (child := next(same, None)) is None:
                node.children.append(child := Node.of(dict([move])))
            if line is main:
                node.children.sort(key=lambda each: each is not child)
            node = child
    if (main.turns or result) and (former := root.text("RE")) != result:
        root.properties.pop("RE", None)
        if former:
            old[-1].set("C", f"{old[-1].text('C')}\n\nThis line ended {former}.".lstrip())
        if result:
            root.set("RE", result)
    return f"{record.text[: place.start]}{root.as_sgf()}{record.text[place.stop :]}"
