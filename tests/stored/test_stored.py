"""Runs that were stored in each format still open, play and resume."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from stored.store import answers

from plywise.catalog import training
from plywise.formats import runs, weights
from plywise.learning.driver import Driver

STORED = sorted(Path(__file__).parent.glob("format-*/*"))


@pytest.fixture(params=STORED, ids=lambda path: f"{path.parent.name}-{path.name}")
def run(request, tmp_path):
    return runs.open_run(shutil.copytree(request.param, tmp_path / "mes données"))


def test_the_present_format_is_stored():
    assert f"format-{runs.FORMAT_VERSION}" in {path.parent.name for path in STORED}


def test_its_agent_answers_as_it_did(run):
    expected = json.loads((run.path / "answers.json").read_text())
    np.testing.assert_allclose(answers(run.game, run.path), expected, atol=1e-4)


def test_all_of_its_checkpoint_is_restored(run):
    settings = training.settings_for(
        run.game, training.stored_config(run), method=run.header.method
    )
    with closing(training.new_trainer(run.game, settings, training.Resources(1))) as trainer:
        Driver(run, trainer)
        restored = trainer.checkpoint().arrays
    for name, stored in run.checkpoint().arrays.items():
        found = restored[name]
        if run.game == "go" and found.size > stored.size:  # It has more planes, which it ignores.
            by_tap = found.reshape(len(found), 9, -1)
            assert not by_tap[..., 16:].any()
            found = by_tap[..., :16]
        if run.game == "blockblast" and found.size > stored.size:  # And this has more features.
            found = found[tuple(map(slice, stored.shape))]
        np.testing.assert_equal(found.ravel(), stored.ravel(), name)


def test_a_blockblast_run_with_fewer_features_goes_on_from_the_same_network(tmp_path):
    stored_run = Path(__file__).parent / "format-1" / "blockblast"
    run = runs.open_run(shutil.copytree(stored_run, tmp_path / "run"))
    settings = training.settings_for(run.game, training.stored_config(run))
    with closing(training.new_trainer(run.game, settings, training.Resources(1))) as trainer:
        Driver(run, trainer)
        found = trainer.weights().arrays
    for name, stored in weights.read_weights(run.path, run.game).arrays.items():
        padding = [(0, new - old) for new, old in zip(found[name].shape, stored.shape, strict=True)]
        np.testing.assert_allclose(found[name], np.pad(stored, padding), atol=1e-4)


def test_it_resumes(run, plywise):
    before = list(run.metrics())
    (row,) = plywise("resume", run.path, "--episodes", 2, "--workers", 1, "--json").rows
    assert row["episode"] == before[-1]["episode"] + 2
    assert list(run.metrics())[: len(before)] == before


def test_a_newer_format_says_to_upgrade(run, plywise, monkeypatch):
    for module in (runs, weights):
        monkeypatch.setattr(module, "FORMAT_VERSION", 0)
    assert "newer Plywise; upgrade" in plywise("resume", run.path).err
    assert "newer Plywise; upgrade" in plywise("eval", run.game, "--agent", run.path).err
