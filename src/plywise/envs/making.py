"""`gymnasium.make`, for an id as a user types it."""

import sys
from pathlib import Path
from typing import Any

import gymnasium


def make_env(env_id: str, **options: Any) -> gymnasium.Env[Any, Any]:
    """The module in `my_module:MyEnv-v0` may lie in the working directory, as a script's can."""
    if ":" in env_id and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))  # Last, so that no file there hides a library.
    return gymnasium.make(env_id, **options)
