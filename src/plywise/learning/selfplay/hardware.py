"""Where the network computes."""

from functools import cache

import torch


@cache
def hardware() -> tuple[torch.device, torch.dtype]:
    """The device, and the precision: bfloat16 only where it is the faster."""
    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.device("cuda"), torch.bfloat16 if native else torch.float32
    native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.device("cpu"), torch.bfloat16 if native else torch.float32
