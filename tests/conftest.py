import json
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from plywise.cli.app import main

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("quick")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def plywise(capsys):
    """Run the command line in this process."""

    def run(*words):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(word) for word in words])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def plywise_command(plywise):
    """The same, for tests that import the package by its name."""
    return plywise


@pytest.fixture(scope="session")
def shared_data():
    """Real files that belong to others, and so are kept outside the repository."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real samples in ../shared/data are not here")
    return folder
