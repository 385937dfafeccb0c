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

KERNEL: Any = None  # Both are rebound in each copy of `_entry`.
AS_GAME: Any = None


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


def check_bounds(rules: type) -> None:
    """Have the helpers that a user compiled with Numba refuse an index that is out of range."""
    for helper in values_used(vars(rules).values()):
        if is_jitted(helper) and is_users(helper.py_func):
            if helper.targetoptions.get("boundscheck") and not helper.stats.cache_path:
                continue
            helper.targetoptions["boundscheck"], helper._cache = True, NullCache()
            helper.recompile()


def _entry(fields: tuple[Any, ...], *args: Any) -> Any:
    return KERNEL(AS_GAME(fields), *args)


@cache
def _specialise(kernel: Any, rules: type, defaults: type) -> Any:
    name, as_game = _teach_numba(rules, defaults)
    entry = FunctionType(_entry.__code__, globals() | {"KERNEL": kernel, "AS_GAME": as_game})
    entry.__qualname__ = f"{kernel.__name__}_{name}"  # It names the cache file.
    sources = [_files_of(part) for part in (kernel, rules, defaults, bind)]
    label = f"{kernel.__module__}-{rules.__name__}"
    folder = cache_folder(label, digest(set().union(*sources), [name])) if all(sources) else None
    return compile_into(folder, entry, _nrt=False)


@cache
def _teach_numba(rules: type, defaults: type) -> tuple[str, Any]:
    """Give the game a Numba type that has its methods. Returns a name, and a cast to that type."""
    files = _files_of(rules)
    built_in = any(file.is_relative_to(PACKAGE) for file in files)
    methods = (method for _, method in inspect.getmembers(rules, inspect.isfunction))
    values = [rules.__module__, rules.__qualname__, *([] if built_in else values_used(methods))]
    # Symbols carry the bare class name, so two cached games called Nim would share code.
    name = f"{rules.__name__}_{digest(files, values)[:12] if files else id(rules)}"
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
