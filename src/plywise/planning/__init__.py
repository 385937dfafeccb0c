"""Choosing moves with a model of the game. Each planner is imported when it is first named."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from plywise.planning.blockblast.lookahead import choose_action as choose_action
    from plywise.planning.blockblast.planner import plan_hand as plan_hand
    from plywise.planning.mdp import action_values as action_values
    from plywise.planning.mdp import discounted_return as discounted_return
    from plywise.planning.mdp import evaluate_policy as evaluate_policy
    from plywise.planning.mdp import solve_mdp as solve_mdp

_HOMES = {
    "choose_action": "blockblast.lookahead",
    "plan_hand": "blockblast.planner",
    "action_values": "mdp",
    "discounted_return": "mdp",
    "evaluate_policy": "mdp",
    "solve_mdp": "mdp",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return globals()[name]
