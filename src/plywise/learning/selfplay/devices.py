"""Where the learner computes, and in what precision."""

import logging
from collections.abc import Callable
from typing import NamedTuple

import torch

from plywise.errors import InputError, PlywiseError
from plywise.learning.trainer import Device


class Hardware(NamedTuple):
    device: torch.device
    dtype: torch.dtype
    """bfloat16 only where it is the faster."""


def choose_hardware(wanted: str, try_a_step: Callable[[Hardware], object]) -> Hardware:
    """A GPU is taken only once a step has worked on it. A visible one may be too old, or full."""
    if wanted not in list(Device):
        raise InputError(f"the device must be one of {', '.join(Device)}, not {wanted!r}")
    for kind in _visible_gpus() if wanted == Device.AUTO else {Device(wanted)} - {Device.CPU}:
        try:
            try_a_step(hardware := _gpu(kind))
        except Exception as error:  # PyTorch's backends share no error type.
            cause = str(error).strip().partition("\n")[0][:200]
            fault = f"the device {kind} cannot be used ({type(error).__name__}: {cause})"
            if wanted != Device.AUTO:
                raise PlywiseError(f"{fault}; leave out --device") from error
            logging.getLogger(__name__).warning("Training on the processor, since %s", fault)
        else:
            return hardware
    native = torch.cpu.get_capabilities().get("avx512_bf16")
    return Hardware(torch.device("cpu"), torch.bfloat16 if native else torch.float32)


def _visible_gpus() -> list[Device]:
    found = {Device.CUDA: torch.cuda.is_available(), Device.MPS: torch.backends.mps.is_available()}
    return [kind for kind, is_visible in found.items() if is_visible]


def _gpu(kind: Device) -> Hardware:
    native = kind == Device.CUDA and torch.cuda.is_bf16_supported(including_emulation=False)
    return Hardware(torch.device(kind), torch.bfloat16 if native else torch.float32)
