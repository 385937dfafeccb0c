"""Sending a game to a worker, code and all, so that the worker needs none of the user's files.

This is for messages alone. No pickle goes into a run folder.
"""

import inspect
import pickle
import sys
import sysconfig
from functools import cached_property, lru_cache
from types import ModuleType
from typing import Any

import cloudpickle

from plywise.compiled.binding import version_of
from plywise.compiled.sources import values_used
from plywise.errors import InputError
from plywise.games.twoplayer import Game

INSTALLED = tuple(map(sysconfig.get_path, ("stdlib", "purelib", "platlib")))


class Parcel:
    def __init__(self, game: Game) -> None:
        self.game = game

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (self._packed,)

    @cached_property
    def _packed(self) -> bytes:
        rules = type(self.game)
        version_of(rules)
        used = [rules, *values_used(vars(rules).values())]
        homes = {
            value if inspect.ismodule(value) else sys.modules.get(getattr(value, "__module__", ""))
            for value in used
        }
        known = cloudpickle.list_registry_pickle_by_value()
        own = [home for home in homes if home and _is_users(home) and home.__name__ not in known]
        try:
            for module in own:
                cloudpickle.register_pickle_by_value(module)
            return bytes(cloudpickle.dumps(self.game))
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(
                f"{rules.__name__} cannot be sent to other processes ({error}); use one worker"
            ) from error
        finally:
            for module in own:
                cloudpickle.unregister_pickle_by_value(module)


@lru_cache(maxsize=4)
def _unpack(packed: bytes) -> Parcel:
    parcel = Parcel(pickle.loads(packed))
    parcel._packed = packed
    return parcel


def _is_users(module: ModuleType) -> bool:
    file = getattr(module, "__file__", None)
    return (
        bool(file and not file.startswith(INSTALLED)) and module.__name__.split(".")[0] != "plywise"
    )
