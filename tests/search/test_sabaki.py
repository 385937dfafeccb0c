"""The engine, driven by the client that Sabaki itself uses."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

MODULES = Path(__file__).parents[2] / "build/sabaki/node_modules"


def test_sabakis_client_syncs_games_streams_analysis_and_follows_the_engines_move():
    if not MODULES.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("run `make build/sabaki`")
    engine = [sys.executable, "-m", "plywise", "gtp", "--simulations", "50"]
    output = subprocess.check_output(
        ["node", Path(__file__).with_name("sabaki.js"), *engine],
        env=os.environ | {"NODE_PATH": str(MODULES)},
        timeout=300,
    )
    found = json.loads(output)
    boards = {key: [set(side.split()) for side in found[key]] for key in ("ko", "variation")}
    assert found["knows"]
    assert boards["ko"] == [{"A2", "B1", "E5"}, {"B2", "C1"}]
    assert boards["variation"] == [{"A2", "E5", "G7"}, {"A1", "B2", "C1"}]
    assert "scoreLead" in found["kata"][-1]
    assert len(found["kata"][-1].partition("ownership")[2].split()) == 81
    assert 0 <= int(found["leela"][-1].partition("winrate")[2].split()[0]) <= 10_000
    black, white = found["handicap"]
    assert (set(black.split()), found["tracked"]) == ({"D4", "K10"}, ["W", white])
