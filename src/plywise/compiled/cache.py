"""Where machine code is kept between runs. Whatever happens to it costs a compile, and no more.

It lies in the user's cache directory, so a read-only install works too. Each version of a module
has a folder, and each compiled function a file with a checksum. Numba's own cache has no checksum,
and has an index that two processes can spoil for each other.
"""

import hashlib
import io
import os
import pickle
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core import caching, compiler, serialize

from plywise.files import WriteError, write_file

SUFFIX = ".plywise-code"
CHECKSUM_BYTES = 32
KEEP_UNUSED_SECONDS = 30 * 24 * 3600
KEEP_VERSIONS = 8
TOOLS = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)


def cache_folder(label: str, version: str) -> Path:
    """Under `PLYWISE_CACHE` if it is set, else in the system's place for a user's caches."""
    root = os.environ.get("PLYWISE_CACHE") or platformdirs.user_cache_path("plywise", False)
    return Path(root, label.removeprefix("plywise."), version)


class CodeCache(caching.NullCache):  # type: ignore[misc]
    """Takes the place of a Numba dispatcher's own cache."""

    def __init__(self, folder: Path, function: Any) -> None:
        self._folder = folder
        self._function = function.__qualname__, function.__code__.co_firstlineno

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        if (code := _read(self._file(signature, context.codegen()))) is None:
            return None
        return compiler.CompileResult._rebuild(context, *_Unpickler(io.BytesIO(code)).load())

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.lifted or result.library.has_dynamic_globals:
            return  # It holds addresses in this process.
        _write(self._file(signature, result.codegen), serialize.dumps(result._reduce()))

    def _file(self, signature: Any, codegen: Any) -> Path:
        key = self._function, signature, codegen.magic_tuple(), TOOLS, numba.config.BOUNDSCHECK
        return _file_for(self._folder, key)


def remembered(label: str, version: str, find: Callable[[], str]) -> str:
    """A finding about some code, such as that it cannot be compiled, which is slow to repeat."""
    file = _file_for(cache_folder(label, version), TOOLS)
    if (known := _read(file)) is not None:
        return known.decode()
    _write(file, (found := find()).encode())
    return found


def _file_for(folder: Path, key: object) -> Path:
    return folder / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:24]}{SUFFIX}"


def _read(file: Path) -> bytes | None:
    with suppress(OSError):
        data = file.read_bytes()
        if data[:CHECKSUM_BYTES] == _checksum(file, code := data[CHECKSUM_BYTES:]):
            _mark_as_used(file.parent)
            return code
    return None


def _write(file: Path, code: bytes) -> None:
    with suppress(OSError, WriteError):
        is_new = not file.parent.exists()
        file.parent.mkdir(parents=True, exist_ok=True)
        write_file(file, _checksum(file, code) + code)
        if is_new:
            prune(file.parents[2])


class _Unpickler(pickle.Unpickler):
    """Numba would import the module of each function in the code, and a worker lacks a user's.

    Compiled code reads no globals, so any module will do in its place.
    """

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        if name != "_rebuild_env":
            return found
        return lambda home, *rest: found(home if home in sys.modules else "builtins", *rest)


def prune(root: Path) -> None:
    """Keep the last few versions of each label, while they are in use. Other files all stay."""
    labels = defaultdict(set)
    for file in root.glob(f"*/*/*{SUFFIX}"):
        labels[file.parents[1]].add(file.parent)
    for versions in labels.values():
        by_last_use = sorted(((path.stat().st_mtime, path) for path in versions), reverse=True)
        for rank, (last_use, folder) in enumerate(by_last_use):
            if rank >= KEEP_VERSIONS or time.time() - last_use > KEEP_UNUSED_SECONDS:
                with suppress(OSError):
                    for file in folder.glob(f"*{SUFFIX}"):
                        file.unlink()
                    folder.rmdir()


def _checksum(file: Path, code: bytes) -> bytes:
    """It covers the file's place too, since one function's code is no use as another's."""
    return hashlib.sha256(f"{file.parent.name}/{file.name}".encode() + code).digest()


@cache
def _mark_as_used(folder: Path) -> None:
    with suppress(OSError):
        os.utime(folder)
