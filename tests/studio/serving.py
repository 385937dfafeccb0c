"""A real studio on the loopback address, started as a user starts it."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

EXAMPLES = Path(__file__).parents[2] / "examples"


class Studio(NamedTuple):
    link: str
    folder: Path
    process: subprocess.Popen


@contextmanager
def running_studio(folder, *options, program=("-m", "plywise")):
    command = [sys.executable, *program, "studio", "--no-browser", "--port", "0", *options]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Studio(re.search(r"http://\S+", process.stdout.readline())[0], folder, process)
        finally:
            process.terminate()


def wait_for(find, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.2)
    return found
