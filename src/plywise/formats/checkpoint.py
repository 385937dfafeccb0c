"""Checkpoints: named arrays and JSON values in one safetensors file, with a checksum."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from plywise.errors import InputError

Arrays = Mapping[str, NDArray[Any]]


class Checkpoint(NamedTuple):
    arrays: Arrays
    values: Mapping[str, Any]
    """JSON values. A NumPy generator's `bit_generator.state` is one."""

    def to_bytes(self) -> bytes:
        arrays = {name: np.asarray(array, order="C") for name, array in self.arrays.items()}
        values = json.dumps(self.values)
        metadata = {"values": values, "checksum": _checksum(arrays, values)}
        return safetensors.numpy.save(arrays, metadata=metadata)

    def copy_into(self, arrays: Arrays) -> None:
        """Fill each of `arrays` from the stored one of its name, which must have its shape."""
        for name, array in arrays.items():
            if (stored := self.arrays[name]).shape != array.shape:
                raise ValueError(f"{name} has the shape {stored.shape}, not {array.shape}")
            array[...] = stored


def read_checkpoint(path: Path) -> Checkpoint:
    try:
        with safetensors.safe_open(path, "numpy") as file:
            metadata, arrays = file.metadata() or {}, file.get_tensors()
        intact = metadata["checksum"] == _checksum(arrays, metadata["values"])
    except (safetensors.SafetensorError, KeyError, TypeError):
        intact = False
    if not intact:
        raise InputError(f"{path}: the checkpoint is damaged; nothing in the run was changed")
    return Checkpoint(arrays, json.loads(metadata["values"]))


def read_values(path: Path) -> Mapping[str, Any]:
    """Without the arrays, and so unchecked. There are none if the file cannot be read."""
    try:
        with safetensors.safe_open(path, "numpy") as file:
            return dict(json.loads(file.metadata()["values"]))
    except (safetensors.SafetensorError, OSError, KeyError, TypeError, ValueError):
        return {}


def _checksum(arrays: Arrays, values: str) -> str:
    checksum = zlib.crc32(values.encode())
    for name, array in sorted(arrays.items()):
        checksum = zlib.crc32(f"{name} {array.dtype.name} {array.shape}".encode(), checksum)
        checksum = zlib.crc32(array.reshape(-1).view(np.uint8).data, checksum)
    return f"{checksum:08x}"
