"""Finding a game's class, in this package or in a user's file."""

import hashlib
import sys
import traceback
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from plywise.errors import InputError
from plywise.games.setup import Options, with_options
from plywise.games.twoplayer import Game

MAX_SOURCE_BYTES = 1_000_000


def load_game(rules: str, options: Options | None = None) -> Game:
    """The game `module:Class` or `FILE.py:Class`, with `options` as its settings."""
    source, _, name = rules.rpartition(":")
    module = _load_file(source) if source.endswith(".py") else import_module(source)
    if not isinstance(kind := getattr(module, name, None), type):
        games = [key for key, value in vars(module).items() if _is_game(value)]
        known = f"; the file has {', '.join(games)}" if games else ""
        raise InputError(f"{source}: the class {name} is not defined{known}")
    return with_options(kind, options or {})


def place_of(error: BaseException, file: str) -> str:
    """The last line of a user's file that an error passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).resolve() == Path(file).resolve()]
    return f"{file}, line {own[-1].lineno}" if own else file


def _is_game(value: Any) -> bool:
    return isinstance(value, type) and hasattr(value, "step")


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
