import errno
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from training import counting

from plywise.catalog.training import Budget, resume, train
from plywise.errors import PlywiseError
from plywise.files import DRAFT
from plywise.formats import runs
from plywise.formats.weights import read_weights
from plywise.learning.driver import Driver, hang_up_signals

DRAW_CURVES = Driver._draw_curves


@pytest.fixture(autouse=True)
def counting_game(monkeypatch, tmp_path):
    counting.register(monkeypatch.setattr)
    monkeypatch.setattr(Driver, "_draw_curves", lambda self: None)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run():
    return train("counting", budget=Budget(episodes=5), out="été 1").run


def stored(run):
    return {file.name: file.read_bytes() for file in run.path.iterdir() if file.name != runs.LOCK}


def drafts(run):
    return list(run.path.glob(f"{DRAFT}*"))


def assert_counted_to(run, episodes):
    rows = list(run.metrics())
    assert [row["episode"] for row in rows] == list(range(1, episodes + 1))
    assert [row["seconds"] for row in rows] == sorted(row["seconds"] for row in rows)
    assert read_weights(run.path, "counting").arrays["last"] == episodes * (episodes + 1) / 2


def test_resume_latest_adds_to_the_run_trained_last(plywise, monkeypatch):
    monkeypatch.setattr(Driver, "_draw_curves", DRAW_CURVES)
    first, second = train("counting").run, train("counting").run
    for name in (runs.HEADER, runs.CHECKPOINT):
        os.utime(second.path / name, (1, 1))
    (row,) = plywise("resume", "--latest", "--episodes", 3, "--json").rows
    assert (Path(row["run"]), row["episode"], row["steps"]) == (first.path, 10, 100)
    assert_counted_to(first, 10)
    assert runs.list_runs() == [first, second]
    assert (first.path / runs.CURVES).read_bytes().startswith(b"\x89PNG")


def test_a_trainer_sees_its_budget_and_is_closed(run):
    trainer = resume(run.path, Budget(episodes=5)).trainer
    assert [p.used for p in trainer.seen] == pytest.approx([0.5, 0.6, 0.7, 0.8, 0.9])
    assert [p.episodes_left for p in trainer.seen] == [5, 4, 3, 2, 1]
    assert trainer.closed


def test_minutes_are_that_many_more(run):
    before = resume(run.path, Budget(minutes=0.001)).latest["seconds"]
    assert resume(run.path, Budget(minutes=0.001)).latest["seconds"] >= before + 0.06 >= 0.12


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, *hang_up_signals(), "file"])
def test_a_request_to_stop_saves_and_resume_finishes_the_budget(how):
    def stop_at_three(status):
        assert status.run.in_use()
        if status.latest["episode"] == 2:
            status.run.ask_to_stop() if how == "file" else signal.raise_signal(how)

    run = train("counting", budget=Budget(episodes=20), watch=stop_at_three).run
    assert_counted_to(run, 3)
    assert not run.in_use()
    resume(run.path)
    assert_counted_to(run, 20)


def test_a_trainer_killed_during_a_write_resumes_from_its_last_checkpoint():
    run = train("counting", overrides={"cells": 500_000}).run
    for pause in (0, 0.004, 0.05):
        with subprocess.Popen([sys.executable, counting.__file__, run.path]) as child:
            while not drafts(run) and child.poll() is None:
                time.sleep(0.0002)
            time.sleep(pause)
            assert run.in_use()
            child.kill()
        saved = run.checkpoint().values["trainer"]["episodes"]
        resume(run.path, Budget(episodes=2))
        assert_counted_to(run, saved + 2)
        assert not drafts(run)


def test_rows_after_the_checkpoint_are_dropped(run):
    with (run.path / runs.METRICS).open("a") as file:
        file.write('{"episode": 6, "steps": 0, "seconds": 9}\n5\n[]\n{"steps": "a"}\n{"epis')
    assert len(list(run.metrics())) == 6
    resume(run.path, Budget(episodes=1))
    assert_counted_to(run, 6)


@pytest.mark.parametrize(
    ("budget", "episodes"), [({}, 7), ({"episodes": 11}, 11), ({"steps": 35}, 4)]
)
def test_a_run_killed_before_its_first_save_starts_again(budget, episodes):
    with runs.create_run(runs.Header("counting", {}, budget), "cells: 2\n") as run:
        pass
    resume(run.path)
    assert_counted_to(run, episodes)


def test_a_resumed_run_keeps_its_new_budget_from_the_start(run):
    def die(status):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        resume(run.path, Budget(episodes=20), watch=die)
    resume(run.path)
    assert_counted_to(run, 25)


def test_a_terminal_that_has_gone_loses_nothing(run):
    def show(status):
        if status.latest["episode"] == 8:
            raise OSError(errno.EIO, os.strerror(errno.EIO))

    with pytest.raises(OSError, match="Input/output"):
        resume(run.path, Budget(episodes=20), watch=show)
    assert_counted_to(run, 8)


def test_a_budget_too_small_to_count_ends_at_once(run, plywise):
    assert plywise("resume", run.path, "--minutes", 1e-18, "--json").rows[0]["episode"] == 5


def test_a_second_trainer_is_refused(run, plywise):
    before = stored(run)
    with run.lock():
        outcome = plywise("resume", run.path)
    assert (outcome.status, stored(run)) == (2, before)
    assert "another trainer" in outcome.err


def test_out_never_replaces_a_run_or_a_users_file(run):
    before = stored(run)
    with pytest.raises(PlywiseError, match="holds a run already"):
        train("counting", out=run.path)
    assert stored(run) == before
    Path("config.yaml").write_text("cells: 3  # mine")
    with pytest.raises(PlywiseError, match=r"would replace config\.yaml"):
        train("counting", "config.yaml", out=".")


def test_a_full_disk_loses_nothing(run, plywise, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_space)
        outcome = plywise("resume", run.path, "--episodes", 4)
    assert outcome.status == 2
    assert "checkpoint.safetensors: cannot be written: No space left" in outcome.err
    assert not drafts(run)
    resume(run.path, Budget(episodes=1))
    assert_counted_to(run, 6)


def test_a_save_waits_for_a_reader_as_windows_demands(run, monkeypatch):
    refusals, replace = [PermissionError()] * 2, Path.replace

    def refuse_twice(new, old):
        if refusals:
            raise refusals.pop()
        return replace(new, old)

    monkeypatch.setattr(Path, "replace", refuse_twice)
    resume(run.path, Budget(episodes=1))
    assert_counted_to(run, 6)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: data[:-1] + bytes([data[-1] ^ 1]),
        lambda data: data.replace(b'episodes\\": 5', b'episodes\\": 6'),
    ],
)
def test_a_damaged_checkpoint_is_an_error_and_changes_nothing(run, plywise, damage):
    file = run.path / runs.CHECKPOINT
    file.write_bytes(damage(file.read_bytes()))
    before = stored(run)
    outcome = plywise("resume", run.path)
    assert (outcome.status, stored(run)) == (2, before)
    assert "checkpoint is damaged" in outcome.err


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (runs.HEADER, json.dumps({"format": 99}), "newer Plywise"),
        (runs.HEADER, "[]", "run.json: damaged"),
        (runs.HEADER, None, "not a run folder"),
        (runs.CHECKPOINT, None, "checkpoint.safetensors is missing"),
        (runs.CONFIG, "cells: 9", "config.yaml does not fit the checkpoint"),
    ],
)
def test_a_run_that_cannot_continue_says_why(run, plywise, name, content, message):
    (run.path / name).write_text(content) if content else (run.path / name).unlink()
    before = stored(run)
    outcome = plywise("resume", run.path)
    assert (outcome.status, stored(run)) == (2, before)
    assert message in outcome.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((), "either a run folder or --latest"),
        (("--latest",), "there is no run in"),
        (("--latest", "--episodes", 1, "--minutes", 1), "either --episodes or --minutes"),
        (("--latest", "--minutes", "nan"), "above 0"),
    ],
)
def test_bad_options(plywise, words, message):
    outcome = plywise("resume", *words)
    assert outcome.status == 2
    assert message in outcome.err


@pytest.mark.parametrize("how", [{"diverge_at": 9}, {"limit": 50}])
def test_divergence_does_not_replace_the_checkpoint(how):
    run = train("counting", overrides=how).run
    with pytest.raises(PlywiseError, match="diverged"):
        resume(run.path)
    assert run.checkpoint().values["trainer"]["episodes"] == 7


def test_tensorboard_gets_the_same_figures():
    from tensorboard.backend.event_processing.event_file_loader import EventFileLoader

    run = train("counting", tensorboard=True).run
    (file,) = (run.path / "tensorboard").iterdir()
    events = EventFileLoader(str(file)).Load()
    logged = [e.step for e in events for value in e.summary.value if value.tag == "total"]
    assert logged == [row["steps"] for row in run.metrics()]


def test_reading_runs_needs_no_torch():
    code = "import sys, plywise.cli.resume; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
