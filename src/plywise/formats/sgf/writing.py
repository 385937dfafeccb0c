"""A game that was played, or a record that was reviewed, as SGF."""

from collections.abc import Mapping, Sequence
from typing import Any

from pysgf import GoNode

from plywise.formats.sgf.reading import LETTERS, Record, letters_of
from plywise.games.go_positions import go_of
from plywise.games.twoplayer import Position
from plywise.planning.review import Judgement, mistakes

SHOWN_MOVES = 6


def write_sgf(position: Position, properties: Mapping[str, str]) -> str:
    """A game that was played from the empty board, with the colours taking turns."""
    game = go_of(position)
    header = {"GM": 1, "FF": 4, "CA": "UTF-8", "SZ": game.size, "KM": f"{game.komi:g}"}
    node = root = GoNode(properties={**header, "RU": "Chinese", **properties})
    for number, action in enumerate(position.moves):
        node = GoNode(node, {LETTERS[number % 2]: letters_of(game, action)})
    return f"{root.sgf()}\n"


def commented_sgf(record: Record, judgements: Sequence[Judgement]) -> str:
    """The main line with each move's chance of winning, and a variation for each mistake."""
    game, root = go_of(record.end), _copy_line(record.nodes[0])
    copies = dict(zip(record.nodes[0].nodes_in_tree, root.nodes_in_tree, strict=True))
    root.set_property("CA", "UTF-8")
    worst = {judgement.number for judgement in mistakes(judgements)}
    for judgement in judgements:
        node = copies[record.nodes[judgement.number]]
        comment = f"Black's chance of winning: {judgement.chance:.0%}."
        if judgement.number in worst:
            comment += f" A mistake of {judgement.loss:.0%}; {judgement.better[0].move} was better."
            node.set_property("BM", "1")
            branch = node.parent
            for edge in judgement.better[:SHOWN_MOVES] if branch else ():
                branch = GoNode(branch, {LETTERS[edge.player]: letters_of(game, edge.action)})
        node.set_property("C", "\n\n".join([*node.get_list_property("C", []), comment]))
    return f"{root.sgf()}\n"


def _copy_line(root: Any) -> Any:
    copies = [None]
    for node in root.nodes_in_tree:
        copies.append(GoNode(copies[-1], dict(node.properties)))
    return copies[1]
