"""Plywise as a user installs it. `make check-install` runs this, since it downloads packages.

The commands run outside the checkout, compiled for a processor with no special instructions.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

ROOT = Path(__file__).parents[2]
PLAIN_PROCESSOR = {"NUMBA_CPU_NAME": "generic", "ATEN_CPU_CAPABILITY": "default"}
AGENTS = {
    "blockblast-survive": ("blockblast --max-moves 60", "hands", 20),
    "blockblast-score": ("blockblast --max-moves 60 --goal score", "hands", 20),
    "snake": ("snake --size 6", "score", 25),
    "snake-classic": ("snake --agent classic", "score", 5),
    "snake-grid": ("snake --agent grid", "score", 80),
    "connect4": ("connect4 --simulations 20 --against random", "wins", 4),
    "go-large": ("go --size 11 --simulations 2 --against random", "wins", 4),
    "go": ("go --size 7 --simulations 10 --against random", "wins", 4),
}
"""For each shipped model: what plays it, a figure of four games, and the least it should be."""


def pip(python, *words):
    subprocess.run([sys.executable, "-m", "pip", "--python", python, "--quiet", *words], check=True)


def files(package):
    return {f.relative_to(package): f.read_bytes() for f in package.rglob("*") if f.is_file()}


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """The folder `plywise`, read-only, in a new environment that holds only what it asks for."""
    folder = tmp_path_factory.mktemp("install")
    pip(sys.executable, "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "env"], check=True)
    constraints = "--constraint", ROOT / "constraints.txt"
    pip(folder / "env", "install", "--no-compile", *constraints, *folder.glob("*.whl"))
    (package,) = folder.glob("env/**/site-packages/plywise")
    installed = files(package)
    for path in [package, *package.rglob("*")]:
        path.chmod(0o555)
    yield package
    # An administrator may write anyway, so look for what was written.
    written = {path for path in files(package).keys() - installed if path.suffix != ".pyc"}
    for path in [package, *package.rglob("*")]:
        path.chmod(0o755)
    shutil.rmtree(folder)
    assert not written


@pytest.fixture(scope="module")
def start(package, tmp_path_factory):
    home = tmp_path_factory.mktemp("home") / "Mes jeux d'été"
    shutil.copytree(ROOT / "examples", home)
    env = next(parent for parent in package.parents if parent.name == "env")
    program = shutil.which("plywise", path=f"{env / 'bin'}{os.pathsep}{env / 'Scripts'}")
    environment = os.environ | PLAIN_PROCESSOR | {"PLYWISE_CACHE": str(home / "cache")}
    options = {"cwd": home, "env": environment, "stdout": subprocess.PIPE, "text": True}
    return lambda line: subprocess.Popen([program, *line.split()], **options)


def answer(process):
    output = process.communicate()[0]
    assert process.returncode == 0
    return json.loads(output)


def test_a_git_url_installs_what_the_wheel_does(package, tmp_path):
    """Of the last commit, so it needs a clean checkout."""
    pip(sys.executable, "install", "--no-deps", "--target", tmp_path, f"git+{ROOT.as_uri()}")
    from_git, from_wheel = (
        {path: data for path, data in files(folder).items() if path.suffix != ".pyc"}
        for folder in (tmp_path / "plywise", package)
    )
    assert from_git == from_wheel


def test_it_solves_a_screenshot(start):
    row = answer(start("solve blockblast blockblast.png --plot plan.png --json"))
    assert row["board"] == (ROOT / "examples" / "blockblast.txt").read_text().split()[:8]
    assert row["complete"]


def test_every_shipped_model_plays_well(start, package):
    assert {file.stem for file in package.glob("models/*.safetensors")} == AGENTS.keys()
    for words, figure, least in AGENTS.values():
        assert answer(start(f"eval {words} --games 4 --json"))[figure] >= least


def test_it_trains_on_two_workers_and_resumes(start):
    assert answer(start("train connect4 --episodes 20 --workers 2 --json"))["episode"] == 20
    assert answer(start("resume --latest --episodes 2 --workers 1 --json"))["episode"] == 22


def test_it_serves_the_studio(start):
    with start("studio --no-browser --port 0") as server:
        try:
            link = re.search(r"http://\S+", server.stdout.readline())[0]
            with httpx.Client(base_url=link, timeout=120, trust_env=False) as client:
                assert "main.js" in client.get("/").text
                assert client.get("pages/snake.js").status_code == 200
                assert len(client.post("api/snake/play", json={"ahead": 3}).json()) == 4
        finally:
            server.terminate()
