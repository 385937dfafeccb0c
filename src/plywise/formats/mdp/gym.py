"""The table `P` that Gymnasium's toy-text environments carry."""

from collections.abc import Mapping
from inspect import signature
from typing import Any

import numpy as np

from plywise.envs.making import make_env
from plywise.errors import InputError
from plywise.formats.mdp.process import Process, tabulate


def read_gym(env_id: str, options: Mapping[str, Any] | None = None) -> Process:
    """The model of `gymnasium.make(env_id, **options)`, without its time limit."""
    try:
        env = make_env(env_id, **(options or {}))
    except Exception as error:  # An environment's constructor may raise anything.
        raise InputError(f"Gymnasium cannot make it: {type(error).__name__}: {error}") from error
    with env:
        _check_switches(type(env.unwrapped), options or {})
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


def _check_switches(kind: type, options: Mapping[str, Any]) -> None:
    """To an environment any word is true, even `n` or `flase`."""
    for name, parameter in signature(kind).parameters.items():
        if isinstance(parameter.default, bool) and isinstance(options.get(name), str):
            raise InputError(f"{name} must be true or false, not {options[name]!r:.40}")
