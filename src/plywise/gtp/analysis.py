"""What `lz-analyze` and `kata-analyze` are asked for, and the lines that they answer with."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plywise.errors import InputError
from plywise.games.go.positions import go_of, with_turn
from plywise.games.position import Position
from plywise.games.twoplayer import Mask
from plywise.gtp.words import COLOURS, action_of, colour_of, whole
from plywise.planning.go.referee import Referee
from plywise.planning.search.analysis import Edge, chance, expected_line, ranked_moves
from plywise.planning.search.search import Search

USUAL_SECONDS = 0.5
USUAL_MOVES = 30


@dataclass
class Request:
    position: Position
    is_kata: bool
    seconds: float = USUAL_SECONDS
    moves: Mask | None = None
    """Those that the root may take, if some are to be avoided."""
    fewest: int = 0
    most: int = USUAL_MOVES
    ownership: bool = False

    @classmethod
    def read(cls, position: Position, arguments: Sequence[str], is_kata: bool) -> "Request":
        """An optional colour and centiseconds, and then keys with their values."""
        words = list(arguments)
        colour = colour_of(words.pop(0)) if words and words[0].lower() in COLOURS else None
        asked = cls(with_turn(position, position.to_play if colour is None else colour), is_kata)
        words = ["interval", *words] if words and words[0].isdecimal() else words
        allowed, avoided = list[int](), list[int]()
        while words:
            key, count = words[0], 3 if words[0] in ("allow", "avoid") else 1
            values, words = words[1 : 1 + count], words[1 + count :]
            if len(values) < count:
                raise InputError("syntax error")
            if count == 3:
                (allowed if key == "allow" else avoided).extend(asked._points(*values))
            else:
                asked._set(key, values[0])
        if allowed or avoided:
            moves = asked.position.legal()
            moves &= np.isin(np.arange(len(moves)), allowed) if allowed else True
            moves[avoided] = False
            moves[-1] |= not moves.any()
            asked.moves = moves
        return asked

    def _set(self, key: str, value: str) -> None:
        if key == "interval":
            self.seconds = whole(value) / 100 or USUAL_SECONDS
        elif key == "minmoves":
            self.fewest, self.most = whole(value), max(self.most, whole(value))
        elif key == "maxmoves":
            self.most = whole(value)
        elif self.is_kata and value in ("true", "false"):  # KataGo has more switches than this.
            self.ownership = value == "true" if key == "ownership" else self.ownership
        else:
            raise InputError("syntax error")

    def _points(self, colour: str, vertices: str, moves: str) -> list[int]:
        """They bind only the next move. `A1:C3` is a rectangle."""
        game, points = go_of(self.position), list[int]()
        for part in vertices.split(","):
            corners = [action_of(game, end) for end in part.split(":") if end.lower() != "resign"]
            if None in corners:
                raise InputError("syntax error")
            if corners:
                rows, columns = np.divmod(np.array(corners), game.size)
                block = np.mgrid[min(rows) : max(rows) + 1, min(columns) : max(columns) + 1]
                points += (block[0] * game.size + block[1]).ravel().tolist()
        applies = colour_of(colour) == self.position.to_play and whole(moves) > 0
        return [point for point in points if point <= game.size**2] if applies else []

    def line(self, search: Search, referee: Referee) -> str:
        """All figures are for the player to move."""
        edges = ranked_moves(search, limit=self.most)
        parts = [
            self._info(order, expected_line(search, edge), referee)
            for order, edge in enumerate(edges)
            if edge.visits or order < self.fewest
        ]
        if self.ownership and parts:
            owners = referee.expected_owners(self.position) * (1 - 2 * self.position.to_play)
            parts += ["ownership", *(f"{owner:.3f}" for owner in owners)]
        return " ".join(parts)

    def _info(self, order: int, line: list[Edge], referee: Referee) -> str:
        edge = line[0]
        rate = chance(max(-1.0, min(1.0, edge.worth)))
        bound = max(0.0, rate - 1 / math.sqrt(max(1, edge.visits)))
        shares = {"winrate": rate, "prior": edge.prior, "lcb": bound}
        if self.is_kata:
            lead = referee.lead(self.position, line) * (1 - 2 * edge.player)
            shares |= {"utility": edge.worth, "utilityLcb": 2 * bound - 1}
            shares |= dict.fromkeys(("scoreMean", "scoreLead", "scoreSelfplay"), lead)
        figures = (
            f"{k} {v:.5f}" if self.is_kata else f"{k} {10_000 * v:.0f}" for k, v in shares.items()
        )
        moves = " ".join(step.move for step in line)
        head = f"info move {edge.move} visits {edge.visits}"
        return f"{head} {' '.join(figures)} order {order} pv {moves}"
