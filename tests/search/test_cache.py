"""The faults of Numba's own disk cache. Each run is a new process, on a copy of the package."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from plywise.compiled import cache

GAME = """
from typing import NamedTuple
from {helper} import bonus

class Nim(NamedTuple):
    stones: int = 10

    def worth(self):
        return self.stones * {factor} + bonus()
"""
FILES = {
    "plywise/__init__.py": "",
    "plywise/callee.py": """
from plywise.compiled import jit
STEP = 1

@jit
def step(): return STEP
""",
    "plywise/caller.py": """
from plywise.callee import step
from plywise.compiled import jit
from plywise.compiled.binding import generic

@jit
def twice(): return 2 * step()

@generic
def kernel(game): return game.worth() + step()
""",
    "bonuses.py": """
import numba, os
EXTRA = (int(os.environ.get("EXTRA", 0)),)
@numba.njit
def bonus(): return 100 + EXTRA[0]
""",
    "one.py": GAME.format(helper="bonuses", factor=1),
    "two.py": GAME.format(helper="bonuses", factor=2),
    "main.py": """
import importlib, sys
from plywise.caller import kernel, twice
from plywise.compiled.binding import bind

class Defaults: pass

bound = [bind(kernel, importlib.import_module(name).Nim(), Defaults) for name in sys.argv[1:]]
print(twice(), *(call() for call in bound))
print(sum(len(f.stats.cache_misses) for f in (twice, *(call.func for call in bound))))
""",
}


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "install"
    shutil.copytree(Path(cache.__file__).parent, folder / "plywise" / "compiled")
    for name in ("errors.py", "files.py"):
        shutil.copy(Path(cache.__file__).parents[1] / name, folder / "plywise")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


def run(project, *games, root=None, prefix=()):
    """The answers, and how many functions had to be compiled."""
    settings = {
        "PLYWISE_CACHE": str(root or project.parent / "cache"),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    command = [*prefix, sys.executable, project / "main.py", *games]
    *answers, compiled = map(
        int, subprocess.check_output(command, env=os.environ | settings).split()
    )
    return answers, compiled


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_a_second_run_compiles_nothing_and_adds_no_file(project):
    installed = set(project.rglob("*"))
    assert run(project, "one") == ([2, 111], 2)
    files = set(project.parent.rglob("*"))
    assert run(project, "one") == ([2, 111], 0)
    assert set(project.parent.rglob("*")) == files
    assert set(project.rglob("*")) == installed  # So a read-only install works too.


def test_a_change_in_another_file_is_noticed(project):
    run(project, "one")
    edit(project / "plywise" / "callee.py", "STEP = 1", "STEP = 3")
    assert run(project, "one") == ([6, 113], 2)
    edit(project / "bonuses.py", "100", "200")
    assert run(project, "one") == ([6, 213], 1)


def test_two_cached_classes_of_one_name_keep_their_own_code(project):
    run(project, "one")
    run(project, "two")
    assert run(project, "one", "two") == ([2, 111, 121], 0)


def test_a_cache_that_cannot_be_written_costs_only_time(project):
    assert run(project, "one", root=project / "main.py" / "cache") == ([2, 111], 2)


def test_a_value_that_no_source_holds_is_noticed(project, monkeypatch):
    run(project, "one")
    monkeypatch.setenv("EXTRA", "5")
    assert run(project, "one") == ([2, 116], 1)


def test_damaged_files_cost_one_compile(project):
    run(project, "one")
    files = list((project.parent / "cache").glob("*/*/*"))
    for damage in (
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:900] + bytes(500) + data[1400:],
    ):
        for file in files:
            file.write_bytes(damage(file.read_bytes()))
        assert run(project, "one") == ([2, 111], 2)
    assert run(project, "one") == ([2, 111], 0)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on the size of files")
def test_a_full_disk_costs_only_time(project):
    limited = ("sh", "-c", 'ulimit -f 1; exec "$@"', "sh")
    assert run(project, "one", prefix=limited) == ([2, 111], 2)
    assert not list((project.parent / "cache").glob("*/*/*"))


def test_only_our_own_old_versions_are_pruned(tmp_path):
    def add(file, age=0):
        (path := tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        os.utime(path.parent, (when := time.time() - age, when))
        return path

    versions = [add(f"game/{n:016}/a{cache.SUFFIX}", n) for n in range(cache.KEEP_VERSIONS + 3)]
    forgotten, shared = (add(f"{name}/0/a{cache.SUFFIX}", 1e8) for name in ("other", "shared"))
    theirs = [add("photos/2024010112000000/a.jpg", 1e8), add("shared/0/notes.txt", 1e8)]
    cache.prune(tmp_path)
    assert [file.exists() for file in versions] == [True] * cache.KEEP_VERSIONS + [False] * 3
    assert not forgotten.parent.exists()
    assert not shared.exists()
    assert all(file.exists() for file in theirs)
