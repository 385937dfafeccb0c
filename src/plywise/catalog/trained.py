"""Agents that are given as a run folder or a weights file."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from plywise.errors import InputError
from plywise.formats.weights import read_weights


def weights_path(agent: str, names: Iterable[str]) -> Path:
    """`names` are the game's other agents, for the error."""
    if not _exists(agent):
        choices = f"{', '.join(names)}, a run folder or a weights file"
        raise InputError(f"no agent {agent!r}: give {choices}")
    return Path(agent)


def trained_with(game: str, agents: Iterable[str], names: Iterable[str]) -> Mapping[str, Any]:
    """The settings of the first agent that a user trained, whose game is the one to play."""
    paths = (Path(agent) for agent in agents if agent not in names and _exists(agent))
    return next((read_weights(path, game).config for path in paths), {})


def _exists(agent: str) -> bool:
    return os.path.exists(agent)  # noqa: PTH110  # `Path` raises for a long `gtp:` command.
