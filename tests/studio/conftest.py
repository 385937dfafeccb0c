import os
import shutil
from contextlib import closing

import httpx
import pytest
from studio.serving import running_studio


@pytest.fixture(scope="session")
def studio(tmp_path_factory):
    with running_studio(tmp_path_factory.mktemp("studio é")) as started:
        yield started


@pytest.fixture
def client(studio):
    with closing(httpx.Client(base_url=studio.link, timeout=300, trust_env=False)) as opened:
        yield opened


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
