"""Compiling a kernel that serves any game, for one game.

To Numba a game is a tuple of its attributes, with methods. It cannot cache a function that takes
or closes over another function, so each pair of kernel and game gets an entry point of its own,
in which both are globals. The methods are then inlined, and the result is cached on disk.
"""

import inspect
import sys
from collections.abc import Callable, Mapping
from functools import cache, partial, wraps
from pathlib import Path
from types import FunctionType
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar, cast

import numpy as np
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

from plywise.compiled.borrowing import borrowed
from plywise.compiled.cache import cache_folder
from plywise.compiled.jit import compile_into
from plywise.compiled.sources import PACKAGE, digest, is_users, names_in, source_files, values_used

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

VERSION = "_plywise_version"
KERNEL: Any = None  # Both are rebound in each copy of `_entry`.
AS_GAME: Any = None
_FIRST_SEEN: dict[type, str] = {}


class _Layout(NamedTuple):
    """All that makes a game's type in Numba, but for the types of its fields."""

    rules: type
    fields: tuple[str, ...]
    defaults: type
    stand_ins: tuple[Any, ...]


def generic(function: F) -> F:
    """Mark a kernel, or a part of one. It may not allocate, so it counts no references."""
    return cast(F, register_jitable(_nrt=False, error_model="numpy")(function))


def bind(
    kernel: Callable[Concatenate[Any, P], R],
    game: Any,
    defaults: type,
    stand_ins: tuple[Any, ...] = (),
    more_fields: Mapping[str, Any] | None = None,
) -> Callable[P, R]:
    """`kernel` as machine code, with `game` as its first argument.

    The class `defaults` supplies the methods that the game lacks, and `stand_ins` replace its own.
    """
    fields = {**_fields_of(game), **(more_fields or {})}
    layout = _Layout(type(game), tuple(fields), defaults, stand_ins)
    # A plain tuple keeps the user's class out of Numba's pickled cache index.
    return partial(_specialise(kernel, layout), tuple(fields.values()))


def pin(bound: Callable[P, R], *example: P.args, **_: P.kwargs) -> Callable[P, R]:
    """A bound kernel without Numba's check of its arguments, which takes longer than a simulation.

    Every call must give exactly the types of `example`.
    """
    given: Any = bound
    entry = given.func.compile((typeof(given.args[0]), typeof(example)))
    return cast(Callable[P, R], lambda *args: entry(given.args[0], args))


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
        values = [] if is_built_in(rules) else values_used(_methods(rules))
        setattr(rules, VERSION, digest(_files_of(rules), [rules.__qualname__, *values]))
    return str(getattr(rules, VERSION))


def version_for(game: Any, user: Any, *more: object) -> str:
    """A digest of all that decides whether the function `user` can compile a game's rules."""
    kinds = {name: str(typeof(value)) for name, value in _fields_of(game).items()}
    return digest(_files_of(user), [version_of(type(game)), repr(kinds), *more])


def is_typable(value: Any) -> bool:
    """Whether compiled code can read it. A list or a set would be copied at every call."""
    if isinstance(value, tuple):
        return all(map(is_typable, value))
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "biuf"
    if isinstance(value, int):
        return -(2**63) <= value < 2**64
    return value is None or isinstance(value, float | str | np.number | np.bool_)


def _fields_of(game: Any) -> dict[str, Any]:
    """Its attributes, with those of its class and the properties that its methods may read."""
    own = getattr(game, "_fields", None) or getattr(game, "__dict__", ())
    names = [*own, *sorted(_names_read(cast(Any, type(game))))]
    return {name: v for name in names if is_typable(v := getattr(game, name, _fields_of))}


@cache
def _names_read(rules: type) -> set[str]:
    read = set().union(*(names_in(method.__code__) for method in _methods(rules)))
    return {name for name in read if not name.startswith("__")}


@cache
def _make_callable(helper: Any) -> None:
    register_jitable(boundscheck=True)(helper)


def _methods(rules: type) -> list[Any]:
    return list(_named_methods(rules).values())


def _named_methods(rules: type) -> dict[str, Any]:
    """Without those that Python writes for a NamedTuple or a dataclass."""
    found = inspect.getmembers(rules, inspect.isfunction)
    return {n: f for n, f in found if f.__module__ != "collections" and not n.startswith("__")}


def is_built_in(rules: type) -> bool:
    return rules.__module__.startswith("plywise.")


def _entry(fields: tuple[Any, ...], *args: Any) -> Any:
    return KERNEL(AS_GAME(borrowed(fields)), *borrowed(args))


@cache
def _specialise(kernel: Any, layout: _Layout) -> Any:
    name, as_game = _teach_numba(layout)
    entry = FunctionType(_entry.__code__, globals() | {"KERNEL": kernel, "AS_GAME": as_game})
    entry.__qualname__ = f"{kernel.__name__}_{name}"  # It names the cache file.
    files = set().union(*map(_files_of, (kernel, layout.defaults, bind, *layout.stand_ins)))
    folder = cache_folder(f"{kernel.__module__}-{layout.rules.__name__}", digest(files, [name]))
    return compile_into(folder, entry, _nrt=False)


@cache
def _teach_numba(layout: _Layout) -> tuple[str, Any]:
    """Give the game a Numba type that has its methods. Returns a name, and a cast to that type."""
    rules, stand_ins = layout.rules, {each.__name__: each for each in layout.stand_ins}
    if not (built_in := is_built_in(rules)):
        adopt(rules)
    # Symbols carry the bare class name, so two cached games called Nim would share code.
    name = f"{rules.__name__}_{digest((), [version_of(rules), layout.fields, *stand_ins])[:12]}"
    complete = type(name, (tuple,), {"_fields": layout.fields})
    # Numba omits `self` from a call if its type is false, as that of an empty tuple would be.
    game_type = type(name, (types.NamedTuple,), {"__bool__": lambda _: True})
    register_model(game_type)(models.TupleModel)

    # A user's rules may allocate, and a slip in them must not write over the tree.
    options = {"_nrt": not built_in, "boundscheck": None if built_in else True}
    methods = _named_methods(layout.defaults) | _named_methods(rules) | stand_ins
    for attribute, method in methods.items():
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
