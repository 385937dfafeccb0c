"""Prints a constraint for the lowest version that pyproject.toml allows of each dependency."""

import re
import tomllib
from pathlib import Path

if __name__ == "__main__":
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    for requirement in project["dependencies"] + extras["cluster"] + extras["tensorboard"]:
        name, lowest = re.match(r"([\w.-]+)(?:\[.*\])?>=([\d.]+)", requirement).groups()
        print(f"{name}=={lowest}")
