"""Finding a two-player game's class, in this package or in a user's file."""

import hashlib
import sys
import traceback
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from plywise.compiled.binding import adopt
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
    return with_options(games[name], options or {})


def with_options(rules: Any, options: Options) -> Game:
    """From a game, or from its class and so its defaults."""
    kind: Any = rules if isinstance(rules, type) else type(rules)
    if not _is_named_tuple(kind):
        raise InputError(f"the class {kind.__name__} must be a NamedTuple")
    settings = dict(kind._field_defaults) if rules is kind else rules._asdict()
    for key, given in options.items():
        if key not in kind._fields:
            known = f"it has {', '.join(kind._fields)}" if kind._fields else "it has none"
            raise InputError(f"{kind.__name__} has no setting {key}; {known}")
        wanted = type(settings.get(key, given))
        if type(given) is not wanted and (wanted, type(given)) != (float, int):
            raise InputError(f"{key} must be of the type {wanted.__name__}, not {given!r}")
        settings[key] = wanted(given)
    if missing := [key for key in kind._fields if key not in settings]:
        raise InputError(f"{kind.__name__}: the setting {missing[0]} needs a default value")
    adopt(kind)
    return kind(**settings)  # type: ignore[no-any-return]


def plain_settings(game: Any) -> Options:
    """Those that a run's settings can hold."""
    return {key: v for key, v in game._asdict().items() if type(v) in (bool, int, float, str)}


def place_of(error: BaseException, file: str) -> str:
    """The last line of a user's file that an error passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).resolve() == Path(file).resolve()]
    return f"{file}, line {own[-1].lineno}" if own else file


def _is_named_tuple(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields")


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
    return module
