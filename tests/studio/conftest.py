import os
import shutil
from contextlib import closing

import httpx
import pytest
from playwright.sync_api import sync_playwright
from studio.serving import EXAMPLES, running_studio
from studio.visiting import visiting

ADDED = ("pig.py:Pig", "race.py:Race", "twenty48.py:Twenty48", "tictactoe.py:TicTacToe")


@pytest.fixture(scope="session")
def studio(tmp_path_factory):
    added = (f"--game={EXAMPLES / game}" for game in ADDED)
    with running_studio(tmp_path_factory.mktemp("studio é"), *added) as started:
        yield started


@pytest.fixture
def client(studio):
    with closing(httpx.Client(base_url=studio.link, timeout=300, trust_env=False)) as opened:
        yield opened


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def browser(playwright, downloads):
    """`PLYWISE_BROWSER=firefox` drives the system's own Firefox instead."""
    is_firefox = os.environ.get("PLYWISE_BROWSER") == "firefox"
    names = ("firefox-esr", "firefox") if is_firefox else ("chromium", "chromium-browser")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")
    places = {"executable_path": program, "downloads_path": downloads}
    if is_firefox:
        return playwright.firefox.launch(channel="moz-firefox", **places)
    return playwright.chromium.launch(args=["--disable-gpu"], **places)


@pytest.fixture
def laptop(browser, studio):
    with visiting(browser, studio.link, "laptop") as visitor:
        yield visitor


@pytest.fixture
def phone(browser, studio):
    with visiting(browser, studio.link, "phone") as visitor:
        yield visitor


@pytest.fixture(params=["laptop", "phone"])
def visitor(request):
    return request.getfixturevalue(request.param)
