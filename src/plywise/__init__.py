"""Planning and learning in games. Nothing heavy is imported until one of these is used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from plywise.chance import CHANCE

if TYPE_CHECKING:
    from plywise.api import evaluate, load, make, play, resume, train

__all__ = ["CHANCE", "evaluate", "load", "make", "play", "resume", "train"]


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module("plywise.api"), name)
    raise AttributeError(f"module 'plywise' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list({*globals(), *__all__})
