import base64
import json
import re
from pathlib import Path

import httpx
import pytest
from studio.serving import running_studio

import plywise.studio
from plywise.formats.runs import Header, create_run

LAYOUT = {"board": ["........"] * 8, "hand": [["#"], None, None]}
STATIC = Path(plywise.studio.__file__).with_name("static")


def test_it_binds_the_loopback_address(studio, client):
    assert studio.link.startswith("http://127.0.0.1:")
    own = {"origin": studio.link.rstrip("/"), "sec-fetch-site": "same-origin"}
    assert client.get("/api/runs", headers=own).status_code == 200
    assert client.get("/", headers={"host": f"localhost:{client.base_url.port}"}).status_code == 200


@pytest.mark.parametrize("path", ["/", "/api/runs", "/openapi.json"])
@pytest.mark.parametrize(
    ("header", "value"),
    [
        ("host", "other.example:{port}"),
        ("host", "127.0.0.1.other.example:{port}"),
        ("host", "other.example@127.0.0.1:{port}"),
        ("host", "127.0.0.1:1"),
        ("host", "[:{port}"),
        ("origin", "http://other.example"),
        ("origin", "http://127.0.0.1:1"),
        ("origin", "null"),
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, path, header, value):
    reply = client.get(path, headers={header: value.format(port=client.base_url.port)})
    assert reply.status_code in (400, 403)


def test_another_site_may_link_to_the_page_and_to_nothing_else(client):
    elsewhere = {"sec-fetch-site": "cross-site"}
    assert client.get("/", headers=elsewhere).status_code == 200
    assert client.get("/api/runs", headers=elsewhere).status_code == 403


def test_with_a_host_every_request_needs_the_token(tmp_path):
    with running_studio(tmp_path, "--host", "127.0.0.1") as studio:
        address, token = studio.link.split("?token=")
        with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
            for path in (
                "/",
                "/main.js",
                "/api/runs",
                "/openapi.json",
                "/?token=wrong",
                "/?token=",
            ):
                assert client.get(path).status_code == 401
            assert client.get("/", headers={"authorization": f"Bearer {token}"}).status_code == 200
            assert not client.cookies
            assert "HttpOnly" in client.get(studio.link).headers["set-cookie"]
            assert client.get("/api/runs").status_code == 200
            foreign = {"host": f"other.example:{client.base_url.port}"}
            assert client.get("/api/runs", headers=foreign).status_code == 403


@pytest.mark.parametrize(
    "agent", ["weights.safetensors", "runs", "run:..", "run:../runs", "gtp:gnugo", "game.py:Game"]
)
def test_no_agent_is_a_path_or_a_program(client, agent):
    for path, body in (
        ("blockblast/solve", {"layout": LAYOUT}),
        ("snake/play", {}),
        ("twoplayer/think", {"game": "go"}),
        ("twoplayer/simulation", {"game": "go", "number": 1}),
        ("twoplayer/review", {"game": "go", "moves": [0]}),
    ):
        reply = client.post(f"/api/{path}", json=body | {"agent": agent})
        assert reply.status_code == 400
        assert re.search("no such run|or one of its runs", reply.json()["error"])


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("runs/start", {"game": "gym:CartPole-v1", "minutes": 1}),
        ("runs/start", {"game": "game.py:Game", "minutes": 1}),
        ("runs/start", {"game": "snake", "minutes": 1, "preset": "settings.yaml"}),
        ("runs/start", {"game": "snake", "minutes": 1, "out": "elsewhere"}),
        ("runs/start", {"game": "snake", "minutes": 10_000}),
        ("runs/resume", {"run": "../elsewhere", "minutes": 1}),
        ("runs/stop", {"run": ".."}),
        ("runs/delete", {"run": ".."}),
        ("runs/rename", {"run": "..", "title": "x"}),
        ("twoplayer/view", {"game": "pig.py:Pig", "settings": {"goal": "file.txt"}}),
        ("twoplayer/view", {"game": "pig.py:Pig", "settings": {"goal": 10**9}}),
        ("twoplayer/view", {"game": "maze", "settings": {"file": 3}}),
        ("twoplayer/view", {"game": "go", "moves": [81, 81], "corrections": [500]}),
        ("twoplayer/balance", {"game": "snake"}),
        ("runs/curves", {"runs": ["."]}),
        ("twoplayer/view", {"game": "game.py:Game"}),
        ("twoplayer/view", {"game": "go", "size": 20}),
        ("twoplayer/view", {"game": "go", "moves": [0, 0]}),
        ("twoplayer/view", {"game": "go", "moves": [10**30]}),
        ("twoplayer/view", {"game": "go", "sgf": base64.b64encode(b"x" * 600_000).decode()}),
        ("twoplayer/view", {"game": "go", "sgf": base64.b64encode(b"hello").decode()}),
        ("twoplayer/think", {"game": "go", "simulations": 10**6}),
        ("twoplayer/think", {"game": "connect4", "moves": [0, 1, 0, 1, 0, 1, 0]}),
        ("maze/sweep", {"rows": ["G" * 32]}),
        ("maze/sweep", {"rows": ["G.", "."]}),
        ("maze/sweep", {"rows": ["G."], "cell": [5, 5]}),
        ("maze/generate", {"size": 1000}),
        ("snake/play", {"size": 33}),
        ("snake/play", {"ahead": 10**6}),
        ("blockblast/game", {"actions": [0, 0]}),
        ("blockblast/solve", {"layout": LAYOUT | {"hand": [["."], None, None]}}),
    ],
)
def test_bad_requests_get_a_clear_refusal(client, path, body):
    reply = client.post(f"/api/{path}", json=body)
    assert reply.status_code in (400, 422)
    assert 10 < len(reply.json()["error"]) < 200


def test_a_run_of_a_python_file_is_listed_and_not_resumed(studio, client):
    with create_run(Header("game.py:Game"), "", studio.folder / "runs" / "own"):
        pass
    assert "own" in [run["name"] for run in client.get("/api/runs").json()["runs"]]
    reply = client.post("/api/runs/resume", json={"run": "own", "minutes": 1})
    assert "command line" in reply.json()["error"]


def test_large_and_unmeasured_bodies_are_refused(client):
    assert client.post("/api/blockblast/read", content=bytes(20_000_001)).status_code == 413
    assert client.post("/api/maze/sweep", content=bytes(1_000_001)).status_code == 413
    assert client.post("/api/blockblast/read", content=iter([b"#"])).status_code == 411
    assert client.post("/api/blockblast/read", content=b"\x89PNG").status_code == 400


def test_nothing_loads_from_elsewhere(client):
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]
    assert [client.get(path).status_code for path in ("/docs", "/redoc")] == [404, 404]
    for file in STATIC.rglob("*.*"):
        text = file.read_text(encoding="utf-8").replace("http://www.w3.org/2000/svg", "")
        assert not re.search("https?://|innerHTML", text), file


def test_every_reply_has_a_schema(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert len(paths) > 15
    for operations in paths.values():
        for operation in operations.values():
            assert "#/components/schemas/" in json.dumps(operation["responses"]["200"])
