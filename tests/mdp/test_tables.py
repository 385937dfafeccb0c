"""Models from CSV, NPZ and Gymnasium."""

import csv
import io
import re
import zipfile
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mdp.reference import linear_programme, random_model
from scipy.sparse import csr_array

from plywise.catalog.mdp import TableAgent, read_mdp, solve_process
from plywise.errors import InputError, PlywiseError
from plywise.formats.mdp import write_csv
from plywise.planning.mdp import Method

EXAMPLE = Path(__file__).parents[2] / "examples" / "commute.csv"
SAMPLES = Path(__file__).with_name("samples")
HEADING = "state,action,next state,probability,reward\n"
ROWS = "café,go,end,0.75,-1.5\ncafé,go,café,0.25,-1000\n"
VALUE = (0.75 * -1.5 + 0.25 * -1000) / 0.75


def npz(**arrays):
    np.savez_compressed(file := io.BytesIO(), **arrays)
    return file.getvalue()


def test_the_example_is_solved_printed_saved_and_drawn(plywise, tmp_path):
    table, chart = tmp_path / "policy.csv", tmp_path / "values.svg"
    outcome = plywise("solve", "mdp", EXAMPLE, "--out", table, "--plot", chart)
    assert "home -21 go to the station" in " ".join(outcome.out.split())
    rows = list(csv.reader(table.read_text("utf-8-sig").splitlines()))
    assert {state: (round(float(value), 5), action) for state, value, action in rows[1:]} == {
        "home": (-21, "go to the station"),
        "work": (0, "(end)"),
        "flat tyre": (-30, "push it"),
        "station": (-16, "wait"),
        "train": (-10, "ride"),
    }
    assert "flat tyre" in chart.read_text()


@pytest.mark.parametrize(
    "data",
    [
        ROWS.encode(),
        ROWS.replace("é", "e\u0301", 1).encode(),
        (HEADING + ROWS).replace("\n", "\r\n").encode("utf-8-sig"),
        (HEADING + ROWS).replace(",", "\t").encode("utf-16"),
        ("sep=;\n" + (HEADING + ROWS).replace(",", ";").replace(".", ",")).encode("cp1252"),
        f"My model,,,,\n,,,,\n{HEADING}\n{ROWS},,,,\n".encode(),
        ",Reward,P,Next_State,Action,State,Notes\n,−1.5,75%,end,go,café,x\n"
        ',"(1,000.00)",1/4, café , go,café\n'.encode(),
        "s;a;s';p;r\ncafé;go;end;0,75;-1,5\ncafé;go;café;0,25;-1.000\n".encode(),
    ],
    ids=range(8),
)
def test_tables_as_spreadsheets_save_them(data):
    solved = solve_process(read_mdp(data))
    assert (solved.states, solved.policy) == (["café", "end"], ["go", None])
    assert solved.values == pytest.approx([VALUE, 0])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,go,b,1,-1\na,run,b,half,-1", "line 3: the probability 'half' is not a number"),
        ("a,go,b,1,NaN", "line 2: the reward 'NaN' is not a number"),
        ("a,go,b,1", "line 2: the reward is missing"),
        ("a,go,b,0,5,-1", "line 2: 6 cells"),
        ("a,go,b,80,-1", "line 2: the probability 80 is not from 0 to 1"),
        ('a,go,b,1,"1,000"', "line 2: the reward '1,000' could be thousands or a decimal"),
        ("a,go,b,1,0\na,run,b,0.9,0", "line 3, state 'a', action 'run': .* sum to 0.9"),
        ("home,go,Home,1,-1", "line 2: no row starts from 'Home'; is it 'home'"),
        ("a,go,b,1,0\nb,earn,b,1,1", "line 3, state 'b': .*rewarding cycle"),
        ("", "no rows"),
    ],
)
def test_a_bad_row_is_an_error_that_names_its_line(rows, message):
    with pytest.raises(InputError, match=message):
        solve_process(read_mdp((HEADING + rows).encode()))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("state,action,next,odds,reward\na,go,b,1,0", "line 1: .* column named 'probability'"),
        ("a,go,b,1\na,run,b,1,0", "line 1: expected the heading"),
        ("just words", "found no table"),
    ],
)
def test_a_bad_first_row_is_not_taken_for_a_title(text, message):
    with pytest.raises(InputError, match=message):
        read_mdp(text.encode())


@given(st.lists(st.lists(st.text('ab01-.,%/;"', max_size=3), min_size=4, max_size=6), max_size=3))
def test_any_rows_are_solved_or_get_a_clear_error(rows):
    text = HEADING + "a,go,b,1,-1\n" + "\n".join(map(",".join, rows))
    try:
        solved = solve_process(read_mdp(text.encode()), TableAgent(gamma=0.5))
    except PlywiseError as error:
        assert "line" in str(error)  # noqa: PT017
    else:
        assert solved.states[:2] == ["a", "b"]


def test_names_stay_text_and_a_trap_is_named(plywise, tmp_path):
    (file := tmp_path / "m.csv").write_text(
        HEADING + "=1+1,[red]\u202ego,-2,1,-1\nx,y,x,1,-1", "utf-8"
    )
    outcome = plywise("solve", "mdp", file, "--out", tmp_path / "out.csv")
    assert r"[red]\u202ego" in outcome.out
    assert "-inf (cannot reach an end)" in " ".join(outcome.out.split())
    saved = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()
    assert [line.split(",")[0] for line in saved] == ["state", "'=1+1", "-2", "x"]
    assert "overwrite" in plywise("solve", "mdp", file, "--out", file).err


def test_dense_and_sparse_archives(plywise, tmp_path):
    transitions, rewards = random_model(0)
    rows = csr_array(transitions.reshape(-1, 12))
    parts = {"data": rows.data, "indices": rows.indices, "indptr": rows.indptr}
    np.savez(tmp_path / "a.npz", transitions=transitions, rewards=rewards, gamma=0.9)
    np.savez(tmp_path / "b.npz", **parts, rewards=rewards, actions=["x", "y", "z"])
    dense, sparse = plywise("solve", "mdp", tmp_path / "a.npz", tmp_path / "b.npz", "--json").rows
    assert dense["values"] == pytest.approx(linear_programme(transitions, rewards, 0.9), abs=1e-6)
    assert sparse["values"] == pytest.approx(linear_programme(transitions, rewards, 1), abs=1e-6)
    assert {*sparse["policy"]} == {None, "x", "y", "z"}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (npz(transitions=np.array([{}]), rewards=[[0]]), "transitions .* pickled"),
        (npz(P=[[[1]]], R=[[0]]), "needs the arrays .* holds P, R"),
        (npz(transitions=[[[1]]], rewards=[[0]])[:-30], "damaged"),
        (npz(transitions=[[[1]]], rewards=[[0]], states=["a", "b"]), "1 names"),
        (npz(transitions=[[[0.5]]], rewards=[[0]], states=["a"]), "state 'a', action 0: .* 0.5"),
        (npz(data=[1.0], indices=[7], indptr=[0, 1], rewards=[[0]]), "not a CSR matrix"),
    ],
    ids=range(6),
)
def test_a_bad_archive_is_an_error_that_names_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        solve_process(read_mdp(data))


def test_an_archive_is_measured_before_it_is_unpacked():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("transitions.npy", b"")
        archive.writestr("rewards.npy", b"")
        archive.getinfo("rewards.npy").file_size = 2**31 - 2
    with pytest.raises(InputError, match="limit"):
        read_mdp(file.getvalue())


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize(
    "name", [next(env for env in gymnasium.registry if env.startswith("Taxi")), "CliffWalking-v1"]
)
def test_gymnasiums_own_games_pay_what_the_values_say(plywise, method, name):
    (row,) = plywise("solve", f"gym:{name}", "--method", method, "--json").rows
    env = gymnasium.make(name, max_episode_steps=50)
    for seed in range(10):
        state, total, ended = env.reset(seed=seed)[0], 0, False
        promised = row["values"][state]
        while not ended:
            state, reward, ended, truncated, _ = env.step(row["policy"][state])
            total += reward
            assert not truncated
        assert total == pytest.approx(promised, abs=row["error_bound"])


def test_an_environments_options_and_refusals(plywise):
    words = "solve", "gym:FrozenLake-v1", "--gamma", 0.9, "--json"
    (row,) = plywise(*words, "--set", "is_slippery=false").rows
    assert (len(row["values"]), row["values"][0]) == (16, pytest.approx(0.9**5))
    assert "KEY=VALUE" in plywise(*words, "--set", "slippery").err
    for word in ("no", "n"):
        assert "true or false" in plywise(*words, "--set", f"is_slippery={word}").err
    assert plywise(*words, "--set", "is_slippery=False").rows == [row]
    assert "no table" in plywise("solve", "gym:CartPole-v1").err
    assert "cannot make it" in plywise("solve", "gym:Nowhere-v0").err


def test_costs_without_an_end_get_no_policy_and_a_hint(plywise, tmp_path):
    text = (SAMPLES / "machine_costs.csv").read_text().replace("cost", "reward")
    (file := tmp_path / "m.csv").write_text(re.sub(r",(\d+)\n", r",-\1\n", text))
    assert "--gamma" in plywise("solve", "mdp", file, "--out", tmp_path / "out.csv").out
    assert not re.search("keep|replace", (tmp_path / "out.csv").read_text("utf-8"))
    (row,) = plywise("solve", "mdp", file, "--json", "--explain").rows
    assert row["values"] == row["policy"] == [None] * 3
    assert "--gamma" in row["note"]
    (row,) = plywise("solve", "mdp", file, "--json", "--gamma", 0.95).rows
    process = read_mdp(file.read_bytes())
    model = process.transitions.toarray().reshape(3, 2, 3), process.rewards
    assert row["values"] == pytest.approx(linear_programme(*model, 0.95, ends=0))
    assert "note" not in row


def test_huge_and_tiny_values_are_printed(plywise, tmp_path):
    assert "1000000000 sell" in " ".join(
        plywise("solve", "mdp", SAMPLES / "billion.csv").out.split()
    )
    assert (
        "double precision"
        in plywise("solve", "mdp", SAMPLES / "billion.csv", "--tolerance", 1e-9).err
    )
    (file := tmp_path / "m.csv").write_text(re.sub(r"(\d)\n", r"\1e-9\n", EXAMPLE.read_text()))
    assert "home -2.1e-08 go to the station" in " ".join(plywise("solve", "mdp", file).out.split())


def test_explain_gives_each_actions_terms(plywise):
    text = " ".join(plywise("solve", "mdp", EXAMPLE, "--explain").out.split())
    assert "go to the station -5 + 1 * (station: -16) -21 best" in text
    (row,) = plywise("solve", "mdp", EXAMPLE, "--explain", "--json").rows
    home, work, *_ = row["action_values"]
    worth = {action["action"]: action["value"] for action in home}
    assert worth == pytest.approx({"walk": -45, "cycle": -22, "go to the station": -21})
    assert home[1]["outcomes"][1] == {"state": "flat tyre", "chance": 0.1, "value": -30}
    assert work == []
    (row,) = plywise("solve", "gym:FrozenLake-v1", "--explain", "--json", "--gamma", 0.9).rows
    for value, actions in zip(row["values"], row["action_values"], strict=True):
        sums = [
            action["reward"] + 0.9 * sum(to["chance"] * to["value"] for to in action["outcomes"])
            for action in actions
        ]
        assert max(sums, default=0) == pytest.approx(value, abs=1e-6)


def test_no_table_is_lost_to_a_saved_one(plywise, tmp_path, monkeypatch):
    (file := tmp_path / "in.csv").write_bytes(EXAMPLE.read_bytes())
    with file.open() as stream:
        monkeypatch.setattr("sys.stdin", stream)
        assert "overwrite" in plywise("solve", "mdp", "-", "--out", file).err
    with pytest.raises(ZeroDivisionError):
        write_csv(file, ([1 / number] for number in (1, 0)))
    assert file.read_bytes() == EXAMPLE.read_bytes()
