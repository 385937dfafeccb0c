"""Compiling a kernel that serves any game, for one game.

A game is a NamedTuple of settings with methods. Numba cannot cache a function that takes or
closes over another function, so each pair of kernel and game gets an entry point of its own,
in which both are globals. The methods are then inlined, and the result is cached on disk.
"""

import inspect
import sys
from collections.abc import Callable
from functools import cache, partial, wraps
from pathlib import Path
from types import FunctionType
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from numba import typeof, types
from numba.core.caching import NullCache
from numba.extending import (
    intrinsic,
    is_jitted,
    models,
    overload_method,
    register_jitable,
    register_model,
)

from plywise.compiled.cache import cache_folder
from plywise.compiled.jit import compile_into
from plywise.compiled.sources import PACKAGE, digest, is_users, source_files, values_used

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

VERSION = "_plywise_version"
KERNEL: Any = None  # Both are rebound in each copy of `_entry`.
AS_GAME: Any = None
_FIRST_SEEN: dict[type, str] = {}


def generic(function: F) -> F:
    """Mark a kernel, or a part of one. It may not allocate, so it counts no references."""
    return cast(F, register_jitable(_nrt=False, error_model="numpy")(function))


def bind(kernel: Callable[Concatenate[Any, P], R], game: Any, defaults: type) -> Callable[P, R]:
    """`kernel` as machine code, with `game` as its first argument.

    The class `defaults` supplies the methods that the game lacks.
    """
    # A plain tuple keeps the user's class out of Numba's pickled cache index.
    return partial(_specialise(kernel, cast(Any, type(game)), defaults), tuple(game))


def pin(bound: Callable[P, R], *example: P.args, **_: P.kwargs) -> Callable[P, R]:
    """A bound kernel without Numba's check of its arguments, which takes longer than a simulation.

    Every call must give exactly the types of `example`.
    """
    dispatcher, (fields,) = cast(Any, bound).func, cast(Any, bound).args
    entry = dispatcher.compile((typeof(fields), typeof(example)))
    return cast(Callable[P, R], lambda *args: entry(fields, args))


def adopt(rules: type) -> None:
    """Let a user's rules call their plain functions, and have every helper check its indices."""
    for helper in values_used(_methods(rules)):
        if is_jitted(helper) and is_users(helper.py_func):
            if helper.stats.cache_path or not helper.targetoptions.get("boundscheck"):
                helper.targetoptions["boundscheck"], helper._cache = True, NullCache()
                helper.recompile()
        elif inspect.isfunction(helper) and is_users(helper):
            _make_callable(helper)


def is_stale(rules: type) -> bool:
    """Whether a global that the rules read has changed since this was first asked.

    Machine code keeps the values that it was compiled with, as Python in a notebook does not.
    """
    now = digest(set(), values_used(_methods(rules)))
    return _FIRST_SEEN.setdefault(rules, now) != now


def version_of(rules: type) -> str:
    """A digest of all that the rules are compiled from. It travels with a pickled class."""
    if VERSION not in vars(rules):
        values = [] if _is_built_in(rules) else values_used(_methods(rules))
        setattr(rules, VERSION, digest(_files_of(rules), [rules.__qualname__, *values]))
    return str(getattr(rules, VERSION))


@cache
def _make_callable(helper: Any) -> None:
    register_jitable(boundscheck=True)(helper)


def _methods(rules: type) -> list[Any]:
    return [method for _, method in inspect.getmembers(rules, inspect.isfunction)]


def _is_built_in(rules: type) -> bool:
    return rules.__module__.startswith("plywise.")


def _entry(fields: tuple[Any, ...], *args: Any) -> Any:
    return KERNEL(AS_GAME(fields), *args)


@cache
def _specialise(kernel: Any, rules: type, defaults: type) -> Any:
    name, as_game = _teach_numba(rules, defaults)
    entry = FunctionType(_entry.__code__, globals() | {"KERNEL": kernel, "AS_GAME": as_game})
    entry.__qualname__ = f"{kernel.__name__}_{name}"  # It names the cache file.
    files = set().union(*map(_files_of, (kernel, defaults, bind)))
    folder = cache_folder(f"{kernel.__module__}-{rules.__name__}", digest(files, [name]))
    return compile_into(folder, entry, _nrt=False)


@cache
def _teach_numba(rules: type, defaults: type) -> tuple[str, Any]:
    """Give the game a Numba type that has its methods. Returns a name, and a cast to that type."""
    if not (built_in := _is_built_in(rules)):
        adopt(rules)
    # Symbols carry the bare class name, so two cached games called Nim would share code.
    name = f"{rules.__name__}_{version_of(rules)[:12]}"
    complete = type(name, (rules, defaults), {"__slots__": ()})
    # Numba omits `self` from a call if its type is false, as that of an empty tuple would be.
    game_type = type(name, (types.NamedTuple,), {"__bool__": lambda _: True})
    register_model(game_type)(models.TupleModel)

    # A user's rules may allocate, and a slip in them must not write over the tree.
    options = {"_nrt": not built_in, "boundscheck": None if built_in else True}
    for attribute, method in inspect.getmembers(complete, inspect.isfunction):
        if method.__module__ != "collections" and not attribute.startswith("__"):
            overload_method(game_type, attribute, strict=False, jit_options=options)(_find(method))

    def as_game(_: Any, fields: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            values = [builder.extract_value(args[0], index) for index in range(len(fields))]
            return context.make_tuple(builder, signature.return_type, values)

        return game_type(tuple(fields), complete)(fields), build

    return name, intrinsic(as_game)


def _find(method: Any) -> Any:
    return wraps(method)(lambda *args, **keywords: method)


def _files_of(definition: Any) -> set[Path]:
    """The file that holds a definition, and what it imports from this package or its folder.

    The set is empty for code that has no file, such as a notebook's.
    """
    module = definition.__module__
    file = Path(getattr(sys.modules.get(module), "__file__", None) or "")
    if not file.is_file():
        return set()
    return source_files(module, PACKAGE if file.is_relative_to(PACKAGE) else file.parent)
