"""Weights files: safetensors that say which game they play. Reading one needs no torch."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from plywise.errors import InputError, naming
from plywise.formats.text import check_size

FORMAT_VERSION = 2
RUN_WEIGHTS = "model.safetensors"
MAX_BYTES = 2**31
DAMAGE = (safetensors.SafetensorError, json.JSONDecodeError, KeyError, RecursionError, TypeError)


@dataclass(frozen=True)
class Weights:
    game: str
    config: Mapping[str, Any]
    """The settings that trained them, as JSON values."""
    arrays: Mapping[str, NDArray[Any]]

    def to_bytes(self) -> bytes:
        header = {"format": FORMAT_VERSION, "game": self.game, "config": self.config}
        # safetensors copies an array's memory as it lies, whatever its strides.
        arrays = {name: array.copy(order="C") for name, array in self.arrays.items()}
        return safetensors.numpy.save(arrays, metadata={"plywise": json.dumps(header)})


def read_weights(path: Path, game: str) -> Weights:
    """Open a weights file, or a run folder's, and check that it plays `game`."""
    if path.is_dir():
        path /= RUN_WEIGHTS
    if not path.is_file():
        raise InputError(f"{path}: no such weights file")
    with naming(path):
        check_size(path.stat().st_size, MAX_BYTES)
    try:
        with safetensors.safe_open(path, "numpy") as file:
            header = json.loads((file.metadata() or {})["plywise"])
            if header["format"] > FORMAT_VERSION:
                raise InputError(f"{path}: written by a newer Plywise; upgrade to open it")
            weights = Weights(header["game"], {**header["config"]}, file.get_tensors())
    except DAMAGE as error:
        raise InputError(f"{path}: damaged, or not a Plywise weights file") from error
    if not is_same_game(weights.game, game):
        raise InputError(f"{path}: these weights play {weights.game}, not {game}")
    return weights


def is_same_game(one: object, other: object) -> bool:
    """`gym:my_module:MyEnv-v0` is `gym:MyEnv-v0`, and a class in no file is any of that name."""
    first, second = (re.sub(r"^gym:[\w.]+:", "gym:", str(game)) for game in (one, other))
    return first == second or first.endswith(f".py:{second}") or second.endswith(f".py:{first}")
