"""The one decorator for compiled functions."""

import logging
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast, overload

import numba
from numba.core import event, types

from plywise.compiled.cache import CodeCache, cache_folder
from plywise.compiled.fragments import compile_callees_as_fragments
from plywise.compiled.sources import digest, source_files

F = TypeVar("F", bound=Callable[..., Any])


@overload
def jit(function: F, /) -> F: ...
@overload
def jit(**options: Any) -> Callable[[F], F]: ...
def jit(function: F | None = None, /, **options: Any) -> F | Callable[[F], F]:
    """`numba.njit` without the GIL, and with a disk cache that cannot go stale."""

    def decorate(function: F) -> F:
        return compile_into(_module_folder(function.__module__), function, **options)

    return decorate(function) if function else decorate


def compile_into(folder: Path | None, function: F, **options: Any) -> F:
    """Compile `function` at its first call, and cache it in `folder` if that can be written."""
    dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True, **options)(function)
    if not numba.config.DISABLE_JIT:
        _call_as_fragment(dispatcher, options)
        dispatcher.compile = partial(_with_a_deep_stack, dispatcher.compile)
        if folder:
            dispatcher._cache = CodeCache(folder, function)
    return cast(F, dispatcher)


def _with_a_deep_stack(work: Callable[..., Any], *args: Any) -> Any:
    """Python maps and unmaps a chunk of its stack whenever a call crosses that chunk's end, as
    Numba's deep loops keep doing. This function's outsize frame gets a chunk with room to spare."""
    return work(*args)


_with_a_deep_stack.__code__ = _with_a_deep_stack.__code__.replace(co_stacksize=2**17)


def _call_as_fragment(dispatcher: Any, options: dict[str, Any]) -> None:
    """Compiled callers get a fragment, unless Python has already had the function compiled."""
    twin = cache(partial(numba.njit(no_cpython_wrapper=True, **options), dispatcher.py_func))

    def owner(args: Any) -> Any:
        return dispatcher if tuple(args) in dispatcher.overloads else twin()

    def get_call_template(args: Any, keywords: Any) -> Any:
        # Numba would compile a function again for each constant that is passed to it.
        args = tuple(map(types.unliteral, args))
        return type(dispatcher).get_call_template(owner(args), args, keywords)

    dispatcher.get_call_template = get_call_template
    dispatcher.get_overload = lambda args: type(dispatcher).get_overload(owner(args), args)


class _Announcer(event.Listener):  # type: ignore[misc]
    """Logs each of our functions as its compiling starts, so that an interface can say so."""

    def on_start(self, started: Any) -> None:
        function = started.data["dispatcher"].py_func
        if (function.__module__ or "").startswith("plywise"):
            logging.getLogger("plywise.compiled").info("compiling %s", function.__qualname__)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
compile_callees_as_fragments()


@cache
def _module_folder(module_name: str) -> Path | None:
    files = source_files(module_name)
    return cache_folder(module_name, digest(files)) if files else None
