"""Where machine code is kept between runs.

Numba watches only the file that holds a function, so its cache goes stale when a callee or a
constant changes in another file. Here each module has a cache folder named after the source of
everything that it imports, in the user's cache directory, so a read-only install works too.
"""

import ast
import hashlib
import os
import shutil
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

import numba
import platformdirs

PACKAGE = Path(__file__).parent.parent
KEEP_UNUSED_SECONDS = 30 * 24 * 3600
KEEP_VERSIONS = 8


def cache_root() -> Path:
    """`PLYWISE_CACHE` if it is set, else the system's place for a user's caches."""
    usual = platformdirs.user_cache_path("plywise", appauthor=False)
    return Path(os.environ.get("PLYWISE_CACHE") or usual)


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


def cache_folder(label: str, files: Iterable[Path]) -> Path:
    """The folder for the code called `label`, as compiled from today's `files`."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for file in sorted(files):
        digest.update(file.read_bytes())
    # Numba adds about 130 characters, and a path on Windows may have only 260.
    folder = cache_root() / label.removeprefix("plywise.") / digest.hexdigest()[:16]
    with suppress(OSError):  # A cache that cannot be written costs time, and nothing else.
        is_new = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)
        if is_new:
            _prune(folder.parent.parent)
    return folder


def _prune(root: Path) -> None:
    """Keep the last few versions of each label, while they are still in use."""
    for label in root.iterdir():
        versions = label.glob("[0-9a-f]" * 16)
        by_last_use = sorted(((path.stat().st_mtime, path) for path in versions), reverse=True)
        for rank, (last_use, path) in enumerate(by_last_use):
            if rank >= KEEP_VERSIONS or time.time() - last_use > KEEP_UNUSED_SECONDS:
                shutil.rmtree(path, ignore_errors=True)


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
