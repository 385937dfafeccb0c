"""The studio on the loopback address: a screenshot's wait, and twenty clients for a minute."""

import argparse
import itertools
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

SCREEN = Path(__file__).parents[1] / "examples" / "blockblast.png"
CLIENTS, SEARCHERS, PAUSE = 20, 3, 0.25
MAZE = ["S...#", ".##.#", "....G"]
SEARCH = "twoplayer/think", {"game": "go", "simulations": 6400}


def screenshot_to_plan(client, data):
    start = time.perf_counter()
    layout = client.post("blockblast/read", content=data).json()["layout"]
    client.post("blockblast/solve", json={"layout": layout}).raise_for_status()
    return time.perf_counter() - start


def keep_asking(link, requests, seconds):
    """Each reply's status and wait. A client pauses between requests, as a quick person does."""
    replies, deadline = [], time.perf_counter() + seconds
    with httpx.Client(base_url=link, timeout=300, trust_env=False) as client:
        for path, body in itertools.cycle(requests):
            if (start := time.perf_counter()) > deadline:
                return replies
            replies.append((client.post(path, json=body).status_code, time.perf_counter() - start))
            time.sleep(PAUSE)
    return replies


def measure(link, screens, seconds):
    with httpx.Client(base_url=link, timeout=300, trust_env=False) as client:
        quick = [
            ("blockblast/solve", {"layout": client.get("blockblast/start").json()["example"]}),
            ("blockblast/game", {}),
            ("maze/sweep", {"rows": MAZE, "cell": [0, 0]}),
            ("snake/play", {"headings": "11"}),
            ("twoplayer/view", {"game": "go", "moves": [40]}),
        ]
        for path, body in [*quick, (SEARCH[0], {"game": "go"})]:
            client.post(path, json=body).raise_for_status()
        _, *waits = (screenshot_to_plan(client, s.read_bytes()) for s in [SCREEN, *screens])
    print(f"screenshot to plan: median {statistics.median(waits):.2f} s, worst {max(waits):.2f} s")

    scripts = [[SEARCH]] * SEARCHERS + [quick] * (CLIENTS - SEARCHERS)
    with ThreadPoolExecutor(CLIENTS) as pool:
        found = list(pool.map(lambda script: keep_asking(link, script, seconds), scripts))
    for name, clients in (("Go searches", found[:SEARCHERS]), ("quick", found[SEARCHERS:])):
        statuses, waits = zip(*itertools.chain(*clients), strict=True)
        median, worst = statistics.median(waits), max(waits)
        print(f"{name}: {dict(Counter(statuses))}, median {median:.3f} s, worst {worst:.3f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("screens", nargs="*", type=Path, default=[SCREEN] * 5)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    command = [sys.executable, "-m", "plywise", "studio", "--no-browser", "--port", "0"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            measure(f"{address}api/", options.screens, options.seconds)
        finally:
            server.terminate()
