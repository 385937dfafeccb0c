"""The two rules that choose an edge: PUCT, and Gumbel's sequential halving at the root.

The second is from Danihelka, Guez, Schrittwieser and Silver, "Policy improvement by planning with
Gumbel" (2022). It finds a better policy than the prior from only a few simulations.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.planning.tree import NONE, ROOT, Records

Floats = NDArray[np.float32]
kernel = jit(_nrt=False, error_model="numpy")

GUMBEL_VISITS = 50
SMALLEST_PRIOR = 1e-12
PROVEN = 1e12


class Rule(NamedTuple):
    """How a search spends its simulations."""

    exploration: float = 1.5
    """c, in Q + c·P·√(ΣN) / (1 + N)."""
    classic: bool = False
    """AlphaGo Zero's search exactly: every legal move is searched, and an unvisited one has
    Q = 0. Otherwise it starts a little below its parent, the game's `candidates` and `can_win`
    are used, and forced wins and losses are proved."""
    doubt: float = 0.25
    """How far below its parent an unvisited move starts, once the rest are explored."""
    noise: float = 0.0
    """The share of Dirichlet noise in the root's priors."""
    concentration: float = 0.03
    """That noise's α."""
    considered: int = 0
    """If not 0, the root samples this many moves by Gumbel noise and halves them in rounds."""
    value_scale: float = 0.15
    """How far Gumbel search trusts Q against the prior."""


@kernel
def puct(node: Any, edges: Records, rule: Rule, noise: Floats, share: float) -> int:
    """The edge with the highest Q + U. A tie goes to the larger prior."""
    scale = rule.exploration * math.sqrt(node.visits + node.pending)
    unvisited = 0.0
    if not rule.classic:
        mean = (node.value + node.total) / (1 + node.visits)
        unvisited = mean - rule.doubt * math.sqrt(node.explored)
    best, best_score, best_prior, untried = NONE, -math.inf, 0.0, NONE
    for index in range(node.first, node.first + node.count):
        edge = edges[np.uint64(index)]
        prior = np.float64(edge.prior)
        if share:
            prior += share * (noise[edge.action] - prior)
        visits = edge.visits + edge.pending
        if edge.proof:
            score = PROVEN * edge.proof
        elif visits:
            score = (edge.total - edge.pending) / visits + scale * prior / (1 + visits)
        else:
            score, untried = unvisited + scale * prior, index
        if score > best_score or (score == best_score and prior > best_prior):
            best, best_score, best_prior = index, score, prior
    # With a win in hand, each other move gets one visit, in case it wins at once.
    return untried if best_score >= PROVEN and untried != NONE else best


@kernel
def prepare_root(root: Any, edges: Records, rule: Rule, noise: Floats) -> None:
    """Begin a search. Gamma variates, scaled to sum to 1 over the root's moves, are Dirichlet."""
    total = 0.0
    for index in range(root.count):
        edges[index].picks = 0
        total += noise[edges[index].action]
    if rule.noise and not rule.considered:
        for index in range(root.count):
            action = edges[index].action
            noise[action] = noise[action] / total if total else 1 / root.count


@kernel
def _picks_so_far(considered: int, budget: int, simulation: int) -> int:
    """Under sequential halving, how often the move that is now due has been picked."""
    if considered == 1:
        return simulation
    rounds, picks = math.ceil(math.log2(considered)), 0
    while True:
        each = max(1, budget // (rounds * considered))
        if simulation < each * considered:
            return picks + simulation // considered
        simulation -= each * considered
        picks += each
        considered = max(2, considered // 2)


@kernel
def _mixed_value(root: Any, edges: Records) -> float:
    """The value of an unvisited move: the evaluator's, corrected by the visited moves'."""
    weighted = mass = 0.0
    for index in range(root.count):
        if edges[index].visits:
            prior = max(edges[index].prior, SMALLEST_PRIOR)
            weighted += prior * edges[index].total / edges[index].visits
            mass += prior
    searched = root.visits * weighted / mass if mass else 0.0
    return (root.value + searched) / (1 + root.visits)  # type: ignore[no-any-return]


@kernel
def _trust(root: Any, edges: Records, rule: Rule) -> float:
    most = 0
    for index in range(root.count):
        most = max(most, edges[index].visits)
    return rule.value_scale * (GUMBEL_VISITS + most)


@kernel
def _completed(edge: Any, unvisited: float) -> float:
    if edge.proof:
        return 1.0 if edge.proof > 0 else -1.0
    return edge.total / edge.visits if edge.visits else unvisited


@kernel
def _improved_logit(edge: Any, unvisited: float, trust: float) -> float:
    return math.log(max(edge.prior, SMALLEST_PRIOR)) + trust * _completed(edge, unvisited)


@kernel
def _best_with_picks(root: Any, edges: Records, rule: Rule, noise: Floats, picks: int) -> int:
    unvisited, trust = _mixed_value(root, edges), _trust(root, edges, rule)
    best, best_score = NONE, -math.inf
    for index in range(root.count):
        edge = edges[index]
        if edge.picks == picks:
            # The moves are first sampled by noise and prior alone.
            score = noise[edge.action] + _improved_logit(edge, unvisited, trust if picks else 0.0)
            if score > best_score:
                best, best_score = index, score
    return best


@kernel
def gumbel(tree: Any, root: Any, edges: Records, rule: Rule, noise: Floats) -> int:
    """The root edge that sequential halving visits next."""
    considered = min(rule.considered, root.count, max(2, tree.budget // 2))
    picks = _picks_so_far(considered, tree.budget, tree.started)
    return _best_with_picks(root, edges, rule, noise, picks)


@kernel
def _rank(edge: Any) -> tuple[int, int, float, float]:
    return edge.proof, edge.visits, edge.total, edge.prior


@kernel
def conclude(
    trees: Records, nodes: Records, edges: Records, noise: Floats, rule: Rule, out: Any
) -> None:
    """Fill a `Verdict` for each tree that was searched."""
    for game in range(len(trees)):
        root, own = nodes[game, ROOT], edges[game]
        if trees[game].nodes == 0 or root.count == 0:
            continue
        unvisited, trust = _mixed_value(root, own), _trust(root, own, rule)
        best, most_picks, highest = 0, 0, -math.inf
        for index in range(root.count):
            edge = own[index]
            if _rank(edge) > _rank(own[best]):
                best = index
            most_picks = max(most_picks, edge.picks)
            highest = max(highest, _improved_logit(edge, unvisited, trust))
        if rule.considered:
            best = _best_with_picks(root, own, rule, noise[game], most_picks)
        out.actions[game] = own[best].action
        total = value = 0.0
        for index in range(root.count):
            edge = own[index]
            weight = edge.visits if own[best].visits else edge.prior
            weight *= edge.proof == own[best].proof
            if rule.considered:
                weight = math.exp(_improved_logit(edge, unvisited, trust) - highest)
            out.policies[game, edge.action] = weight
            total += weight
            value += weight * _completed(edge, unvisited)
        for index in range(root.count):
            out.policies[game, own[index].action] /= total
        out.values[game] = value / total
