"""The shipped weights. Each `NAME.safetensors` lies beside the `NAME.yaml` that trained it."""

from pathlib import Path


def shipped(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.safetensors")
