"""Which edge a simulation takes: by PUCT, or at the root by Gumbel's sequential halving."""

from typing import Any

from plywise.planning.search.gumbel import gumbel
from plywise.planning.search.puct import puct
from plywise.planning.search.rule import Rule
from plywise.planning.search.tree import Floats, Records, kernel


@kernel
def choose_at_root(tree: Any, root: Any, edges: Records, rule: Rule, noise: Floats) -> int:
    if tree.started == 0:
        _begin(root, edges, rule, noise)
    if rule.considered:
        return gumbel(tree, root, edges, rule, noise)
    return puct(tree, root, edges, rule, noise, rule.noise)


@kernel
def choose_below_root(tree: Any, node: Any, edges: Records, rule: Rule, noise: Floats) -> int:
    return puct(tree, node, edges, rule, noise, 0.0)


@kernel
def _begin(root: Any, edges: Records, rule: Rule, noise: Floats) -> None:
    """Begin a search. Gamma variates, scaled to sum to 1 over the root's moves, are Dirichlet."""
    total = 0.0
    for index in range(root.count):
        edges[index].picks = 0
        total += noise[edges[index].action]
    if rule.noise and not rule.considered:
        for index in range(root.count):
            action = edges[index].action
            noise[action] = noise[action] / total if total else 1 / root.count
