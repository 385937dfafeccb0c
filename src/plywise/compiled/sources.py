"""What a piece of machine code was compiled from, so that it is never used once that changes.

Numba watches only the file that holds a function, and so misses a callee or a constant in another
file, and any value that a module works out as it is imported.
"""

import ast
import hashlib
import inspect
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from enum import EnumMeta
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np
from numba.extending import is_jitted

PACKAGE = Path(__file__).parent.parent
LIBRARIES = ("numba", "numpy", "plywise", "scipy")


def source_files(module_name: str, within: Path = PACKAGE) -> set[Path]:
    """The files of a loaded module and of all that it imports from the folder `within`."""
    files: set[Path] = set()
    pending = [module_name]
    while pending:
        module = sys.modules.get(pending.pop())
        file = Path(getattr(module, "__file__", None) or "")
        if file.suffix == ".py" and file.is_relative_to(within) and file not in files:
            files.add(file)
            pending += _imported_names(file, getattr(module, "__package__", None))
    return files


def digest(files: Iterable[Path], values: Iterable[object] = ()) -> str:
    found = hashlib.sha256()
    for file in sorted(files):
        found.update(file.read_bytes())
    for value in values:
        found.update(repr(_essence(value)).encode())
    return found.hexdigest()[:16]


def values_used(functions: Iterable[object]) -> list[Any]:
    """The functions, and each helper and constant that they can reach; a callee comes first."""
    found: list[Any] = []
    seen: dict[int, object] = {}

    def visit(value: Any) -> None:
        if id(value) not in seen:
            seen[id(value)] = value
            for used in _used_by(value):
                visit(used)
            found.append(value)

    for function in functions:
        visit(function)
    return found


def is_users(function: Any) -> bool:
    home = (function.__module__ or "").partition(".")[0]
    in_python = function.__code__.co_filename.startswith(sysconfig.get_path("stdlib"))
    return home not in LIBRARIES and not (in_python and home in sys.stdlib_module_names)


def _used_by(value: Any) -> Iterator[Any]:
    if isinstance(value, tuple):
        yield from (part for part in value if callable(part) or isinstance(part, tuple))
    elif is_jitted(value):
        yield value.py_func
    elif inspect.isfunction(value) and is_users(value):
        names = sorted(names_in(value.__code__))
        direct = [value.__globals__[name] for name in names if name in value.__globals__]
        direct += [cell.cell_contents for cell in value.__closure__ or ()]
        yield from (*direct, value.__defaults__)
        yield from _attributes(direct, names, set())


def _attributes(values: Iterable[Any], names: list[str], seen: set[str]) -> Iterator[Any]:
    """What `settings.LIMIT` and `rules.board.SIZE` may mean."""
    for module in filter(inspect.ismodule, values):
        if module.__name__ not in seen and module.__name__.partition(".")[0] not in LIBRARIES:
            seen.add(module.__name__)
            yield from (inner := [vars(module)[name] for name in names if name in vars(module)])
            yield from _attributes(inner, names, seen)


def names_in(code: CodeType) -> set[str]:
    inner = (names_in(part) for part in code.co_consts if isinstance(part, CodeType))
    return set(code.co_names).union(*inner)


def _essence(value: Any) -> object:
    """All that Numba can take from a value, in a form that is the same in every process."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.dtype.hasobject or value.tobytes()
    if isinstance(value, tuple):
        return getattr(value, "_fields", ()), [_essence(part) for part in value]
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, _essence(value.co_consts)
    if inspect.isfunction(value):
        return value.__qualname__, _essence(value.__code__)
    if isinstance(value, EnumMeta):
        return repr(dict(value.__members__))
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    if isinstance(value, int | float | complex | str | bytes | range | np.generic | np.dtype):
        return value
    return getattr(value, "__name__", None) if callable(value) else type(value).__name__


@cache
def _imported_names(file: Path, package: str | None) -> list[str]:
    """Every name that the file's top-level imports could mean as a module."""
    names = []
    for node in ast.parse(file.read_bytes()).body:
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            names += [base, *(f"{base}.{alias.name}" for alias in node.names)]
    return names
