"""Looking inside the search: ranked moves, the top of the tree, and one simulation at a time."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from plywise.chance import CHANCE
from plywise.games.position import Position, step_name
from plywise.games.twoplayer import Planes, for_each_player
from plywise.planning.search.conclusion import standing
from plywise.planning.search.evaluators import Evaluator
from plywise.planning.search.puct import terms
from plywise.planning.search.search import UNLIMITED, Search
from plywise.planning.search.tree import DECIDED, NONE, REWARD, ROOT, Reals, Records

LONGEST_LINE = 20


class Edge(NamedTuple):
    """A move in the tree, or an event. Its figures belong to `player`, who makes it.

    Those of an event are the first player's.
    """

    action: int
    move: str
    player: int
    visits: int
    """N"""
    total: float
    """W"""
    value: float
    """Q = W / N, and 0 before the first visit"""
    prior: float
    """P"""
    node: int
    """What the move leads to, for `Analysis.moves`; −1 if that is not in the tree."""
    proof: int
    """1 if the move is proved to win, −1 if it is proved to lose, and otherwise 0."""
    is_given: bool = False
    """Whether its value comes from no search, as an exact one does."""

    @property
    def is_valued(self) -> bool:
        return bool(self.visits or self.proof or self.is_given)

    @property
    def worth(self) -> float:
        """The exact value if there is one, and otherwise Q."""
        return float(self.proof or self.value)


class Descent(NamedTuple):
    """One level of a simulation's path."""

    choices: list[Edge]
    """The node's edges as they were when one was selected."""
    taken: Edge
    """The selected edge, after the backup."""
    exploration: float
    """c. For one player it follows the scale of the rewards."""
    unvisited: float
    """The Q that the rule gave a move with no visit."""


class Simulation(NamedTuple):
    path: list[Descent]
    """Select. It is empty for the first simulation, which expands the root."""
    leaf: Position
    expanded: list[Edge]
    """Expand: the leaf's new edges. There are none if its value is exact."""
    value: float
    """Back up: the leaf's value, for the player to move there."""
    exact: bool


def chance(value: float) -> float:
    """A value as a chance of winning, with a draw as half a win."""
    return (1 + value) / 2


class Analysis:
    """The search of one position. It can think in slices, and be read between them."""

    def __init__(
        self, position: Position, evaluator: Evaluator, search: Search, tree: int = 0
    ) -> None:
        """Several analyses may share a search, each with a tree of its own. They think together."""
        self.position, self.evaluator, self.search, self._tree = position, evaluator, search, tree
        search.set_position(position, tree, position.legal())

    def think(
        self,
        simulations: int = UNLIMITED,
        seconds: float = math.inf,
        stop: Callable[[], bool] | None = None,
    ) -> None:
        self.search.think(simulations, seconds, stop)

    @property
    def simulations(self) -> int:
        return int(self._root["visits"]) if self.search.forest.trees[self._tree]["nodes"] else 0

    @property
    def _root(self) -> Any:
        return self.search.forest.nodes[self._tree, ROOT]

    @property
    def value(self) -> float:
        """For the player to move; where it is chance's turn, for the first player."""
        return float(self.values[max(self.position.to_play, 0)])

    @property
    def values(self) -> Reals:
        """For each player: what the best move gives, or the result of a finished game."""
        position, forest, tree = self.position, self.search.forest, self._tree
        if position.is_over:
            return position.payoffs()
        values, moves = (
            self.search.result().all_values[tree] if position.is_chance else None,
            self.moves(),
        )
        if values is None and len(forest.gain) > 1 and moves and moves[0].visits:
            index = list(forest.edges[tree, : len(moves)]["action"]).index(moves[0].action)
            values = forest.returns[tree, index, :REWARD] / moves[0].visits
        elif values is None:
            own = moves[0].worth if moves and moves[0].visits else float(self._root["value"])
            values = np.full(
                len(forest.gain), -own if position.to_play == 1 == len(forest.gain) else own
            )
        return for_each_player(position.game, values)

    def moves(self, node: int = ROOT) -> list[Edge]:
        """A node's moves, best first."""
        return ranked_moves(self.search, node, tree=self._tree)

    def line(self, edge: Edge) -> list[Edge]:
        """A move, and the play that the search expects after it, as far as the first event."""
        return expected_line(self.search, edge, self._tree)

    def ownership(self) -> Planes | None:
        """(rows, columns), from 1 for the first player's cells to −1; None without territory."""
        if not hasattr(self.position.game, "territory"):
            return None
        return self.evaluator.ownership(self.position.state) * (1 - 2 * self.position.to_play)

    def step(self) -> Simulation:
        """Run one simulation of an unfinished game, and report its three phases."""
        forest, tree = self.search.forest, self._tree
        used = forest.trees[tree].copy()
        before = forest.edges[tree, : used["edges"]].copy()
        nodes_before = forest.nodes[tree, : used["nodes"]].copy()
        if used["nodes"] == 0:
            self.search.think(1, stop=lambda: True)
            return Simulation([], self.position, self.moves(), self.value, False)
        self.search.think(1)
        path, leaf, node = [], self.position, ROOT
        while node != NONE and forest.nodes[tree, node]["visits"]:
            now = self.moves(node)
            scale = unvisited = 0.0
            if node < used["nodes"]:
                scale, unvisited, _ = terms(used, nodes_before[node], self.search.rule)
                choices = _edges(self.search, tree, node, before)
            else:  # A forced move or a chance node, which was added on the way to the leaf.
                choices = [edge._replace(visits=0, total=0.0, value=0.0, proof=0) for edge in now]
            old = {edge.action: edge for edge in choices}
            taken = next((edge for edge in now if edge.visits > old[edge.action].visits), None)
            if taken is None:
                break
            visits = sum(edge.visits for edge in choices)
            exploration = scale / math.sqrt(visits) if visits else self.search.rule.exploration
            path.append(Descent(choices, taken, exploration, unvisited))
            leaf, node = leaf.after(taken.action), taken.node
        exact = leaf.is_over or (node != NONE and forest.nodes[tree, node]["status"] == DECIDED)
        value = float(forest.nodes[tree, node]["value"]) if node != NONE else math.nan
        return Simulation(path, leaf, [] if exact else self.moves(node), value, bool(exact))


def ranked_moves(
    search: Search, node: int = ROOT, limit: int | None = None, tree: int = 0
) -> list[Edge]:
    """The moves at a node: proved wins first and losses last, then by their `standing`."""
    return _edges(search, tree, node, search.forest.edges[tree], limit)


def expected_line(search: Search, edge: Edge, tree: int = 0) -> list[Edge]:
    line = [edge]
    while len(line) < LONGEST_LINE:
        replies = ranked_moves(search, line[-1].node, 1, tree)
        if not replies or not replies[0].visits or replies[0].player == CHANCE:
            break
        line += replies
    return line


def _edges(
    search: Search, tree: int, node: int, edges: Records, limit: int | None = None
) -> list[Edge]:
    if not 0 <= node < search.forest.trees[tree]["nodes"]:
        return []
    here = search.forest.nodes[tree, node]
    own, player = edges[here["first"] :][: here["count"]], int(here["player"])
    ranks = standing(own["total"], own["visits"], own["visits"].max(initial=0), search.rule)
    totals = own["total"] * (not search.rule.lookahead)
    order = np.lexsort((-own["prior"], -totals, -ranks, -own["proof"]))[:limit]

    def name(action: int) -> str:
        return step_name(search.game, ~action if player == CHANCE else action)

    return [
        Edge(action, name(action), player, n, total, total / max(n, 1), prior, child, _sign(proof))
        for n, total, prior, child, action, proof, *_ in own[order].tolist()
    ]


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
