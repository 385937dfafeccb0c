import base64
import json
import shutil
import signal
import sys

import httpx
import numpy as np
import pytest
import segno
from sgfmill import sgf, sgf_grammar
from studio.serving import EXAMPLES, running_studio, wait_for

from plywise.formats.runs import list_runs
from plywise.formats.sgf import read_sgf
from plywise.views.qr import qr_code


def post(client, path, **body):
    reply = client.post(f"/api/{path}", json=body)
    assert reply.status_code == 200, reply.text
    is_stream = "jsonl" in reply.headers["content-type"]
    return list(map(json.loads, reply.iter_lines())) if is_stream else reply.json()


def test_a_screenshot_gets_the_command_lines_plan(client, plywise):
    screen = EXAMPLES / "blockblast.png"
    reading = client.post("/api/blockblast/read", content=screen.read_bytes()).json()
    plan = post(client, "blockblast/solve", layout=reading["layout"])["plans"][0]
    (expected,) = plywise("solve", "blockblast", screen, "--json").rows
    assert [{key: m[key] for key in expected["moves"][0]} for m in plan["moves"]] == expected[
        "moves"
    ]
    assert plan["risk"] == expected["risk"]


def test_a_corridors_sweeps_and_its_bellman_update(client):
    tables = [post(client, "maze/sweep", rows=["S..G"], sweep=k, cell=[0, 1]) for k in (1, 2, None)]
    assert [table["values"][0] for table in tables] == [
        [-1, -1, -1, 0],
        [-2, -2, -1, 0],
        [-3, -2, -1, 0],
    ]
    worth = {action["action"]: action["value"] for action in tables[-1]["update"]["actions"]}
    assert worth == {"up": -3, "right": -2, "down": -3, "left": -4}


@pytest.mark.parametrize("gamma", [1.0, 0.99, 0.57])
def test_a_walled_off_cell_has_a_value_only_with_a_discount(client, gamma):
    table = post(client, "maze/sweep", rows=["S#G"], gamma=gamma, slip=0.5, cell=[0, 0])
    assert table["values"][0][0] == (None if gamma == 1 else pytest.approx(-1 / (1 - gamma)))


def test_a_snake_game_is_the_same_in_one_request_or_two(client):
    whole = post(client, "snake/play", seed=4, ahead=300)
    headings = "".join(str(moment["heading"]) for moment in whole[1:201])
    assert post(client, "snake/play", seed=4, headings=headings, ahead=100) == whole[200:]
    assert whole[-1]["score"] > 10


def test_the_engine_takes_a_win_and_its_thoughts_add_up(client):
    last = post(client, "twoplayer/think", game="connect4", moves=[0, 1, 0, 1, 0, 1])[-1]
    assert (last["choice"], last["chance"]) == (0, 1)
    last = post(client, "twoplayer/think", game="go", size=7, simulations=120)[-1]
    assert sum(move["visits"] for move in last["moves"]) == last["simulations"] == 120
    assert len(last["ownership"]) == 49


def test_a_simulation_adds_one_visit_and_the_leafs_value_along_its_path(client):
    found = post(client, "twoplayer/simulation", game="go", number=30)
    assert found["path"]
    for level in found["path"]:
        after = level["taken"]
        (before,) = (edge for edge in level["choices"] if edge["action"] == after["action"])
        sign = 1 if after["player"] == found["leaf"]["to_play"] else -1
        assert after["visits"] == before["visits"] + 1
        assert after["total"] == pytest.approx(before["total"] + sign * found["value"], abs=1e-4)


def test_a_saved_game_opens_again_with_its_review(client):
    moves = [40, 0, 30, 81, 50]
    saved = base64.b64encode(post(client, "twoplayer/sgf", game="go", moves=moves)["sgf"].encode())
    opened = post(client, "twoplayer/view", game="go", sgf=saved.decode(), upto=3)
    assert opened["board"] == post(client, "twoplayer/view", game="go", moves=moves[:3])["board"]
    review = post(client, "twoplayer/review", game="go", sgf=saved.decode(), simulations=20)[-1]
    assert [verdict["move"] for verdict in review["verdicts"]] == ["E5", "A9", "D6", "pass", "F4"]
    assert list(read_sgf(review["sgf"].encode()).end.moves) == moves


def test_own_moves_become_the_main_line_and_the_record_keeps_all_that_it_had(client):
    text = "(;GM[1]SZ[9]RE[B+3.5]XY[kept];B[ee](;W[cc]C[why];B[gg])(;W[aa]))(;GM[1]SZ[5];B[cc])"
    asked = {"game": "go", "sgf": base64.b64encode(text.encode()).decode(), "upto": 1}
    others = [{"upto": 3, "moves": [8]}]
    saved = post(client, "twoplayer/sgf", **asked, moves=[0, 1], resigned=True, variations=others)
    first, second = sgf_grammar.parse_sgf_collection(saved["sgf"].encode())
    root = sgf.Sgf_game.from_coarse_game_tree(first).get_root()
    assert (root.get("RE"), root.get_raw("XY"), len(second.sequence)) == ("B+R", b"kept", 2)
    own, old = root[0]
    assert [node.get_move() for node in (own, own[0])] == [("w", (8, 0)), ("b", (8, 1))]
    assert (old.get("C"), old[0].get("C")) == ("why", "This line ended B+3.5.")
    assert old[0][0].get_move() == ("w", (8, 8))


def test_dice_follow_the_seed_and_are_not_rolled_anew_for_another_line(client, plywise):
    def board(moves, seed=3):
        return post(client, "twoplayer/view", game="pig.py:Pig", moves=moves, seed=seed)["board"]

    line = [0, 0, 0, 0, 0, 0]
    whole, part, other = board(line), board(line[:3]), board([0, 1, 0])
    assert part["lately"] == other["lately"]
    assert whole == board(line) != board(line, 4)
    text = post(client, "twoplayer/save", game="pig.py:Pig", moves=line, seed=3)["text"]
    (solved,) = plywise("solve", EXAMPLES / "pig.py:Pig", text, "--simulations", 2, "--json").rows
    assert solved["board"] == whole["rows"]


def test_a_users_game_is_trained_with_its_settings_played_and_deleted(client, studio):
    game = {"game": "pig.py:Pig", "settings": {"goal": 20}}
    name = post(client, "runs/start", **game, minutes=0.05, title="../ é")["run"]

    def ended():
        (run,) = (run for run in client.get("/api/runs").json()["runs"] if run["name"] == name)
        return not run["active"] and run

    run, folder = wait_for(ended), studio.folder / "runs" / name
    assert (run["game"], run["title"], run["seed"]) == ("pig.py:Pig", "../ é", 0)
    assert "goal: 20" in (folder / "config.yaml").read_text()
    assert post(client, "twoplayer/think", **game, agent=f"run:{name}")[-1]["choice"] in (0, 1)
    (folder / "notes.txt").write_text("mine")
    post(client, "runs/delete", run=name)
    assert [file.name for file in folder.iterdir()] == ["notes.txt"]


def test_a_maze_is_learned_to_its_exact_values(client):
    found = post(client, "maze/learn", rows=["S..G"], episodes=3000, cell=[0, 1])
    assert found["values"][0] == pytest.approx([-3, -2, -1, 0], abs=0.01)
    assert found["actions"]["left"] == pytest.approx([-4, -4], abs=0.01)


def test_the_link_for_a_phone_is_a_qr_code_too():
    link = "http://192.168.1.20:8642/?token=abc"
    lines = qr_code(link).plain.splitlines()
    dark = [[mark not in light for mark in line] for line in lines for light in ("█▀", "█▄")]
    expected = np.pad(segno.make(link, micro=False).matrix, 2)
    np.testing.assert_array_equal(dark[: len(expected)], expected)


def test_after_compiling_ahead_no_pages_first_request_compiles(tmp_path):
    with (
        running_studio(tmp_path) as studio,
        httpx.Client(base_url=studio.link, trust_env=False, timeout=60) as client,
    ):
        wait_for(lambda: client.get("/api/compiled?first=snake").json()["ready"])
        before = client.get("/api/compiled").json()["functions"]
        post(
            client, "blockblast/solve", layout=client.get("/api/blockblast/start").json()["example"]
        )
        post(client, "snake/play", ahead=5)
        post(client, "maze/sweep", rows=["S#", ".G"], slip=0.1)
        for game in ("go", "connect4"):
            post(client, "twoplayer/view", game=game, moves=[3])
            post(client, "twoplayer/think", game=game, moves=[3])
        assert client.get("/api/compiled").json()["functions"] == before


def test_the_curves_show_any_runs_name_as_it_is(client, studio):
    names = ["$x^$", "_b"]
    for name in names:
        shutil.copytree(
            EXAMPLES.parent / "tests/stored/format-1/gym", studio.folder / "runs" / name
        )
    svg = post(client, "runs/curves", runs=names)["svg"]
    for name in names:
        shutil.rmtree(studio.folder / "runs" / name)
        assert f"<!-- {name} -->" in svg


@pytest.mark.skipif(sys.platform == "win32", reason="there, `terminate` gives no time to save")
@pytest.mark.parametrize("how", ["SIGTERM", "SIGHUP"])
def test_trainers_are_limited_and_are_saved_when_the_server_stops(tmp_path, how):
    if signal.getsignal(getattr(signal, how)) == signal.SIG_IGN:
        pytest.skip("the studio would inherit that this signal is ignored, as under nohup")
    with running_studio(tmp_path) as studio:
        with httpx.Client(base_url=studio.link, timeout=60, trust_env=False) as client:
            body = {"game": "snake", "preset": "classic", "minutes": 10}
            replies = [client.post("/api/runs/start", json=body) for _ in range(3)]
            assert [reply.status_code for reply in replies] == [200, 200, 400]
            wait_for(lambda: any(run["latest"] for run in client.get("/api/runs").json()["runs"]))
        studio.process.send_signal(getattr(signal, how))
        studio.process.wait()
    runs = list_runs(tmp_path / "runs")
    assert len(runs) == 2
    assert not any(run.in_use() for run in runs)
    trained = max(runs, key=lambda run: run.latest().get("steps", 0))
    assert (
        trained.checkpoint().values["sitting"]["latest"]["steps"] >= trained.latest()["steps"] > 0
    )
