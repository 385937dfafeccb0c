"""Search trees, as preallocated arrays. A forest holds one tree for each game being searched.

A node keeps no position: a simulation replays its moves from the root's. A node's edges lie side
by side, and both nodes and edges are allocated in order, so a child always follows its parent.
Every value in them belongs to the player who moves at that node or edge.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.games.twoplayer import Game, events_of, start_of, value_count

Records = NDArray[Any]
Floats = NDArray[np.float32]
Reals = NDArray[np.float64]
kernel = jit(_nrt=False, error_model="numpy")

ROOT = 0
NONE = -1
REWARD = -1
"""The last column of an edge's `returns`."""
WAITING, EXPANDED, DECIDED = range(3)
"""A node is waiting for its evaluation, has its priors, or has an exact value."""

EDGE = np.dtype(
    [
        ("visits", "i8"),  # N
        ("total", "f8"),  # W
        ("prior", "f4"),  # P
        ("child", "i4"),
        ("action", "i2"),
        ("proof", "i1"),  # Above 0 for a forced win and below for a loss; larger if it is sooner.
        ("pending", "i1"),  # Simulations on their way through, each counted as a loss for now.
        ("picks", "i4"),  # At the root: visits from the present Gumbel search.
    ],
    align=True,
)
NODE = np.dtype(
    [
        ("visits", "i8"),  # These three are sums over the node's edges.
        ("total", "f8"),
        ("pending", "i4"),
        ("explored", "f4"),  # The sum of the visited edges' priors.
        ("value", "f4"),  # The evaluator's, or the exact one.
        ("luck", "f4"),  # Where a chance node's draws begin, from 0 to 1.
        ("trust", "f4"),  # The visits that its own value counts for.
        ("parent", "i4"),
        ("via", "i4"),  # The parent's edge that leads here.
        ("first", "i4"),  # The node's edges are first, ..., first + count - 1.
        ("count", "i2"),
        ("player", "i1"),
        ("status", "i1"),
    ],
    align=True,
)
TREE = np.dtype(
    [
        ("nodes", "i8"),  # In use, as the edges are.
        ("edges", "i8"),
        ("budget", "i8"),  # The simulations that the present search wants, and has begun.
        ("started", "i8"),
        ("has_moves", "i8"),  # Whether the root is to get the forest's `root_moves`.
        ("random", "i8"),  # For the search's own dice.
        ("low", "f8"),  # The range of the values seen at the root, which gives rewards a scale.
        ("high", "f8"),
    ]
)
EMPTY_TREE = np.array((0, 0, 0, 0, 0, 0, np.inf, -np.inf), TREE)
LEAF = np.dtype(
    [
        ("tree", "i8"),
        ("parent", "i8"),
        ("via", "i8"),
        ("node", "i8"),
        ("player", "i8"),
        ("reward", "f8"),
    ]
)
"""A position that waits for the evaluator. Its node is NONE when the tree has no room for it."""


class Forest(NamedTuple):
    trees: Records
    """(games,) of TREE"""
    nodes: Records
    """(games, room for nodes) of NODE"""
    edges: Records
    """(games, room for edges) of EDGE"""
    returns: Reals
    """(games, room for edges, values + 1): a visited edge's W for each player, and its reward"""
    states: NDArray[Any]
    """(games, state size): the position at each root"""
    root_moves: NDArray[np.bool_]
    """(games, actions): moves that were chosen for a root"""
    noise: NDArray[np.float32]
    """(games, actions): Gumbel or Dirichlet noise for each root"""
    leaves: Records
    """(batch,) of LEAF"""
    leaf_states: NDArray[Any]
    """(batch, state size)"""
    leaf_moves: NDArray[np.bool_]
    """(batch, actions)"""
    priors: NDArray[np.float32]
    """(batch, actions), from the evaluator"""
    values: NDArray[np.float32]
    """(batch, values), from the evaluator"""
    gain: Reals
    """(values,): what is being backed up"""
    chances: Reals | None
    """(events,). This and the next are None if not needed, which leaves their code uncompiled."""
    spare: NDArray[Any] | None
    """A state, for a search that looks ahead."""


def new_forest(game: Game, games: int, width: int, edges: int, lookahead: bool) -> Forest:
    start, actions, values = start_of(game), game.num_actions(), value_count(game)
    batch = games * (actions if lookahead else width)
    return Forest(
        np.full(games, EMPTY_TREE),
        np.zeros((games, edges // edges_per_node(game)), NODE),
        np.zeros((games, edges), EDGE),
        np.zeros((games, edges, values + 1)),
        np.tile(start, (games, 1)),
        np.zeros((games, actions), np.bool_),
        np.zeros((games, actions), np.float32),
        np.zeros(batch, LEAF),
        np.tile(start, (batch, 1)),
        np.zeros((batch, actions), np.bool_),
        np.zeros((batch, actions), np.float32),
        np.zeros((batch, values), np.float32),
        np.zeros(values),
        np.zeros(events_of(game)) if events_of(game) else None,
        start if lookahead else None,
    )


def edges_per_node(game: Game) -> int:
    """A guess, by which a tree's room is shared out."""
    return max(1, min(game.num_actions(), events_of(game) or game.num_actions(), 384) // 3)


def bytes_per_edge(game: Game) -> float:
    return EDGE.itemsize + 8 * (value_count(game) + 1) + NODE.itemsize / edges_per_node(game)


@kernel
def copy(source: Any, target: Any) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@kernel
def clear(tree: Any) -> None:
    tree.nodes = tree.edges = tree.has_moves = 0
    tree.low, tree.high = np.inf, -np.inf


@kernel
def add_node(
    tree: Any,
    nodes: Records,
    edges: Records,
    parent: int,
    via: int,
    player: int,
    moves: NDArray[Any],
    value: float,
) -> int:
    """A waiting node, or a decided one if `moves` has no entries; NONE if the tree is full.

    `moves` marks the legal ones, or has the chance of each event.
    """
    if tree.nodes == len(nodes) or tree.edges + len(moves) > len(edges):
        return NONE
    node = nodes[tree.nodes]
    node.visits = node.pending = 0
    node.total = node.explored = node.trust = 0.0
    node.parent, node.via, node.player, node.value = parent, via, player, value
    node.first, node.status = tree.edges, WAITING if len(moves) else DECIDED
    used = tree.edges
    for action in range(len(moves)):
        if moves[action]:
            edge = edges[used]
            edge.visits = edge.pending = edge.picks = edge.proof = 0
            edge.total, edge.prior, edge.child, edge.action = 0.0, moves[action], NONE, action
            used += 1
    if len(moves) and used == tree.edges:
        raise ValueError("the game is not over, but no move is legal")
    node.count, tree.edges = used - tree.edges, used
    if parent != NONE:
        edges[via].child = tree.nodes
    tree.nodes += 1
    return tree.nodes - 1  # type: ignore[no-any-return]


@kernel
def keep_subtree(forest: Forest, number: int, action: int) -> None:
    """Make the root's child for `action` the root, sliding its subtree to the front."""
    tree, nodes, edges = forest.trees[number], forest.nodes[number], forest.edges[number]
    returns, chosen = forest.returns[number], NONE
    if tree.nodes > 0:
        for index in range(nodes[ROOT].count):
            if edges[index].action == action:
                chosen = edges[index].child
    used = tree.nodes
    clear(tree)
    if chosen == NONE or nodes[chosen].count == 0:
        return
    nodes[chosen].status = EXPANDED  # A root is searched even if it is decided, to find the move.
    # A node that moves marks its children with their new parent, stored as a negative number.
    nodes[chosen].parent, nodes[chosen].via = NONE, NONE
    for old in range(chosen, used):
        if nodes[old].parent >= 0:
            continue
        nodes[tree.nodes] = nodes[old]
        node = nodes[tree.nodes]
        if old != chosen:
            node.parent = ~node.parent
            edges[node.via].child = tree.nodes
        for index in range(node.count):
            edges[tree.edges + index] = edges[node.first + index]
            if edges[tree.edges + index].visits:
                copy(returns[node.first + index], returns[tree.edges + index])
            child = edges[tree.edges + index].child
            if child != NONE:
                nodes[child].parent, nodes[child].via = ~tree.nodes, tree.edges + index
        node.first = tree.edges
        tree.nodes += 1
        tree.edges += node.count
