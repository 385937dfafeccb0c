"""Every output is written whole or not at all, and replaces no record or input unasked."""

import io
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from plywise.files import replacing, write_file

EXAMPLES = Path(__file__).parents[2] / "examples"
QUICK_GO = ("--agent", "rollout", "--simulations", "4")
posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX files")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents():
    return {file.name: file.read_bytes() for file in Path().iterdir()}


def test_a_write_that_is_interrupted_leaves_the_old_file_alone():
    def write_half():
        with replacing(Path("a.txt")) as draft:
            draft.write_text("ne")
            raise KeyboardInterrupt

    Path("a.txt").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_half()
    assert contents() == {"a.txt": b"old"}


@posix
def test_a_link_and_a_private_file_stay_so():
    Path("a").touch(0o600)
    Path("link").symlink_to("a")
    write_file(Path("link"), b"new")
    assert (Path("link").is_symlink(), Path("a").read_bytes()) == (True, b"new")
    assert stat.S_IMODE(Path("a").stat().st_mode) == 0o600


@posix
@pytest.mark.parametrize(
    ("words", "name"),
    [
        (("solve", "mdp", EXAMPLES / "commute.csv", "--out"), "a.csv"),
        (("solve", "maze", "--plot"), "a.png"),
        (("eval", "maze", "--games", "1", "--plot"), "a.svg"),
        (("play", "maze", "--size", "5", "--record"), "a.gif"),
        (
            ("play", "go", "--size", "5", "--agent", "random", "--against", "random", "--record"),
            "a.sgf",
        ),
    ],
)
def test_a_full_disk_loses_no_output(plywise, words, name):
    assert plywise(*words, name).status == 0  # It also compiles what the next run cannot keep.
    Path(name).write_text("old")
    command = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", sys.executable, "-m", "plywise"]
    done = subprocess.run([*command, *words, name], capture_output=True, text=True)
    assert (done.returncode, contents()) == (2, {name: b"old"})
    assert f"{name}: cannot be written: File too large" in done.stderr


@pytest.mark.parametrize("name", ["a.sgf", "a.gif"])
def test_a_game_that_is_left_at_once_replaces_no_record(plywise, monkeypatch, name):
    Path(name).write_text("old")
    monkeypatch.setattr(sys, "stdin", io.StringIO("q\n"))
    assert plywise("play", "go", *QUICK_GO, "--record", name).status == 0
    assert contents() == {name: b"old"}


def test_a_new_game_keeps_the_record_that_had_its_name(plywise, monkeypatch):
    Path("a.sgf").write_text("old")
    monkeypatch.setattr(sys, "stdin", io.StringIO("E5\nq\n"))
    assert "now in a-old.sgf" in plywise("play", "go", *QUICK_GO, "--record", "a.sgf").err
    assert contents()["a-old.sgf"] == b"old"
    assert b";B[ee]" in contents()["a.sgf"]


@pytest.mark.parametrize(
    ("words", "example"),
    [(("mdp", "--out"), "commute.csv"), (("go", *QUICK_GO, "--review", "--save"), "game.sgf")],
)
def test_an_input_is_not_replaced_under_another_name(plywise, monkeypatch, words, example):
    Path(example).write_bytes(data := (EXAMPLES / example).read_bytes())
    os.link(example, alias := f"alias-{example}")
    with Path(example).open() as source:
        monkeypatch.setattr(sys, "stdin", source)
        for name in ("-", alias):
            assert "would overwrite an input" in plywise("solve", *words, example, name).err
    assert Path(example).read_bytes() == data
