"""What each release showed its users still works: its Python examples, games and weights."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from stored.store import answers

HERE = Path(__file__).parent
EXAMPLES = {
    f"{manual.parent.name}-{section.split()[0]}-{number}": (manual.parent, code)
    for manual in sorted(HERE.glob("*/manual.md"))
    for section in manual.read_text("utf-8").split("\n## ")[1:]
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", section, re.DOTALL))
}
WEIGHTS = sorted(HERE.glob("*/weights/*.safetensors"))


def test_nothing_has_gone_missing():
    assert len(EXAMPLES) >= 12
    assert len(WEIGHTS) >= 6


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_python_example_runs(name, tmp_path, monkeypatch):
    release, code = EXAMPLES[name]
    shutil.copytree(release / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    exec(compile(code, name, "exec"), {"__name__": "__main__"})


@pytest.mark.parametrize("file", WEIGHTS, ids=lambda file: f"{file.parts[-3]}-{file.stem}")
def test_shipped_weights_answer_as_they_did(file):
    expected = json.loads((file.parents[1] / "answers.json").read_text())[file.stem]
    found = answers(file.stem.split("-")[0], file).ravel()
    np.testing.assert_allclose(found, expected, atol=1e-3)


@pytest.mark.parametrize(
    ("game", "moves", "best"),
    [
        ("tictactoe.py:TicTacToe", "a1,b1,a2,b2", "a3"),
        ("mancala.py:Mancala", "5513142231644342355616133626415251", "1"),
    ],
)
def test_an_example_game_is_checked_solved_and_learned(plywise, tmp_path, game, moves, best):
    game, run = f"{HERE / '0.1' / 'examples' / game}", tmp_path / "run"
    assert "passed" in plywise("check", game, "--games", 3).out
    (row,) = plywise("solve", game, moves, "--simulations", 20_000, "--json").rows
    assert row["moves"][0]["move"] == best
    assert plywise("train", game, "--episodes", 4, "--workers", 1, "--out", run).status == 0
    match = ("--agent", run, "--against", "random", "--simulations", 200, "--games", 6, "--json")
    assert plywise("eval", game, *match).rows[0]["wins"] >= 4
