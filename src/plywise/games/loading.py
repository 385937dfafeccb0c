"""Finding a two-player game's class, in this package or in a user's file."""

import hashlib
import inspect
import sys
import traceback
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from numba.extending import register_jitable

from plywise.compiled.binding import check_bounds
from plywise.errors import InputError
from plywise.games.twoplayer import Game

Options = Mapping[str, bool | int | float | str]

MAX_SOURCE_BYTES = 1_000_000


def load_game(rules: str, options: Options | None = None) -> Game:
    """The game `module:Class` or `FILE.py:Class`, with `options` as its settings."""
    source, _, name = rules.rpartition(":")
    module = _load_file(source) if source.endswith(".py") else import_module(source)
    games = {key: value for key, value in vars(module).items() if _is_named_tuple(value)}
    if name not in games:
        fault = "must be a NamedTuple" if hasattr(module, name) else "is not defined"
        known = f"; the file has {', '.join(games)}" if games else ""
        raise InputError(f"{source}: the class {name} {fault}{known}")
    if source.endswith(".py"):
        check_bounds(games[name])
    return _with_options(games[name], options or {})


def place_of(error: BaseException, file: str) -> str:
    """The last line of a user's file that an error passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename) == Path(file).resolve()]
    return f"{file}, line {own[-1].lineno}" if own else file


def _is_named_tuple(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields")


def _with_options(rules: Any, options: Options) -> Game:
    settings = dict(rules._field_defaults)
    for key, given in options.items():
        if key not in rules._fields:
            known = f"it has {', '.join(rules._fields)}" if rules._fields else "it has none"
            raise InputError(f"{rules.__name__} has no setting {key}; {known}")
        kind = type(settings.get(key, given))
        if type(given) is not kind and (kind, type(given)) != (float, int):
            raise InputError(f"{key} must be of the type {kind.__name__}, not {given!r}")
        settings[key] = kind(given)
    if missing := [key for key in rules._fields if key not in settings]:
        raise InputError(f"{rules.__name__}: the setting {missing[0]} needs a default value")
    return rules(**settings)  # type: ignore[no-any-return]


def _load_file(file: str) -> ModuleType:
    path = Path(file).resolve()
    if not path.is_file():
        raise InputError(f"{file}: no such file")
    if path.stat().st_size > MAX_SOURCE_BYTES:
        raise InputError(f"{file}: larger than the limit of {MAX_SOURCE_BYTES:,} bytes")
    try:
        return _run_source(path, path.read_bytes())
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno}: {error.msg}") from error
    except Exception as error:
        raise InputError(f"{place_of(error, file)}: {type(error).__name__}: {error}") from error


@cache
def _run_source(path: Path, source: bytes) -> ModuleType:
    """Import the file as Python runs a script, so that it can import its neighbours."""
    module = ModuleType(f"game_{hashlib.sha256(bytes(path) + source).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.parent))
    try:
        exec(compile(source, path, "exec"), vars(module))
    finally:
        sys.path.remove(str(path.parent))
    _allow_helpers(vars(module), path.parent, set())
    return module


def _allow_helpers(names: Mapping[str, Any], folder: Path, seen: set[int]) -> None:
    """Let the rules call the user's plain functions, with no decorator on them."""
    for value in list(names.values()):
        is_function = inspect.isfunction(value)
        home = value.__globals__ if is_function else vars(value) if inspect.ismodule(value) else {}
        if id(value) not in seen and Path(home.get("__file__") or "").parent == folder:
            seen.add(id(value))
            if is_function:
                register_jitable(boundscheck=True)(value)
            _allow_helpers(home, folder, seen)
