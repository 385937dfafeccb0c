"""`gymnasium.make`, for an id as a user types it."""

import sys
from inspect import signature
from pathlib import Path
from typing import Any

import gymnasium

from plywise.errors import InputError


def make_env(env_id: str, **options: Any) -> gymnasium.Env[Any, Any]:
    """The module in `my_module:MyEnv-v0` may lie in the working directory, as a script's can."""
    if ":" in env_id and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))  # Last, so that no file there hides a library.
    try:
        env = gymnasium.make(env_id, **options)
    except Exception as error:  # An environment's constructor may raise anything.
        cause = str(error).partition("\n")[0]
        raise InputError(f"Gymnasium cannot make it: {type(error).__name__}: {cause}") from error
    # To an environment any word is true, even `n` or `flase`.
    for name, parameter in signature(type(env.unwrapped)).parameters.items():
        if isinstance(parameter.default, bool) and isinstance(options.get(name), str):
            env.close()
            raise InputError(f"{name} must be true or false, not {options[name]!r:.40}")
    return env
