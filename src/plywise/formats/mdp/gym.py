"""The table `P` that Gymnasium's toy-text environments carry."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from plywise.errors import InputError
from plywise.formats.mdp.process import Process, tabulate

HARMLESS = (
    "HumanRendering",
    "OrderEnforcing",
    "PassiveEnvChecker",
    "RecordEpisodeStatistics",
    "RecordVideo",
    "RenderCollection",
    "TimeLimit",
)
"""Wrappers that change no observation, action or reward."""


def process_of(env: Any) -> Process:
    """An environment's model, without its time limit."""
    layer = env
    while layer is not env.unwrapped:
        if type(layer).__name__ not in HARMLESS:
            raise InputError(f"its table leaves out what the wrapper {type(layer).__name__} does")
        layer = layer.env
    table = getattr(env.unwrapped, "P", None)
    if not isinstance(table, Mapping):
        raise InputError("it has no table of transitions, as FrozenLake, Taxi and CliffWalking do")
    if getattr(env.unwrapped, "fickle_passenger", False):
        raise InputError("Taxi's table leaves out what a fickle passenger does")
    count, width = len(table), max(map(len, table.values()))
    outcomes = []
    for state, actions in table.items():
        steps = [(action, *outcome) for action in actions for outcome in actions[action]]
        if any(reward or not terminated for *_, reward, terminated in steps):
            # Taxi and CliffWalking list moves out of their last states, so those are no ends.
            outcomes += [
                (state, action, count if terminated else target, chance, reward)
                for action, chance, target, reward, terminated in steps
            ]
    transitions, rewards = tabulate((count + 1, width), *np.reshape(outcomes, (-1, 5)).T)
    actions = np.broadcast_to(np.arange(width), rewards.shape)
    return Process(transitions, rewards, range(count), actions)
