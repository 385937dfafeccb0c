"""A network and its optimizer as plain arrays, for checkpoints with no pickle in them."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import torch
from numpy.typing import NDArray

Part = torch.nn.Module | torch.optim.Optimizer


def to_arrays(parts: Mapping[str, Part]) -> dict[str, NDArray[Any]]:
    """Each tensor as `<part>.<name>`. On the CPU these are views, so write them at once."""
    arrays: dict[str, NDArray[Any]] = {}
    for part_name, part in parts.items():
        tensors = part.state_dict()
        if isinstance(part, torch.optim.Optimizer):
            states = tensors["state"].items()
            tensors = {f"{index}.{key}": t for index, state in states for key, t in state.items()}
        arrays |= {f"{part_name}.{name}": t.cpu().numpy() for name, t in tensors.items()}
    return arrays


def section(arrays: Mapping[str, NDArray[Any]], name: str) -> dict[str, NDArray[Any]]:
    """The arrays of one part, under their own names."""
    prefix = f"{name}."
    return {key.removeprefix(prefix): a for key, a in arrays.items() if key.startswith(prefix)}


def load_arrays(parts: Mapping[str, Part], arrays: Mapping[str, NDArray[Any]]) -> None:
    """The reverse of `to_arrays`. An optimizer keeps the settings that it was built with."""
    for part_name, part in parts.items():
        tensors = {name: torch.tensor(array) for name, array in section(arrays, part_name).items()}
        if isinstance(part, torch.optim.Optimizer):
            states: defaultdict[int, dict[str, torch.Tensor]] = defaultdict(dict)
            for name, tensor in tensors.items():
                index, key = name.split(".", 1)
                states[int(index)][key] = tensor
            part.load_state_dict(part.state_dict() | {"state": dict(states)})
        else:
            part.load_state_dict(tensors)
