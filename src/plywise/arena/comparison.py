"""Runs side by side. Those that differ only in their seed are one setting's."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.arena.statistics import Estimate, mean
from plywise.errors import InputError, naming
from plywise.formats import runs
from plywise.formats.plain_yaml import parse_yaml
from plywise.formats.runs import Run
from plywise.formats.settings import DEFAULT
from plywise.formats.text import decode, read_bytes

Numbers = NDArray[np.float64]

LAST_SHARE = 0.1
"""A run's final figure is its mean over this share of its steps."""
POINTS = 100
MOST_NAMED = 3
MAX_CONFIG_BYTES = 64_000


class Curve(NamedTuple):
    along: Numbers
    means: Numbers
    lows: Numbers
    highs: Numbers


class Setting(NamedTuple):
    label: str
    runs: list[Run]
    columns: list[dict[str, Numbers]]
    """For each run, every key's value in each row of its metrics, or NaN."""

    def final(self, key: str) -> Estimate | None:
        values = []
        for columns in self.columns:
            if key in runs.COUNTERS:
                values.append(columns[key][-1])
            elif len(known := np.flatnonzero(~np.isnan(columns.get(key, np.zeros(0))))):
                steps = columns["steps"][known]
                values.append(columns[key][known][steps >= (1 - LAST_SHARE) * steps[-1]].mean())
        return mean([float(value) for value in values]) if values else None

    def curve(self, key: str, along: str) -> Curve | None:
        """As far as every one of its runs has come. Each is averaged in stretches."""
        pairs = [(each[along], each[key]) for each in self.columns if key in each]
        if not pairs:
            return None
        edges = np.linspace(0, min(x[-1] for x, _ in pairs), POINTS + 1)
        lines = []
        for x, y in ((x[~np.isnan(y)], y[~np.isnan(y)]) for x, y in pairs):
            stretch = (
                np.ceil(x / edges[-1] * POINTS).astype(int) if edges[-1] else np.zeros(len(x), int)
            )
            counts = np.bincount(stretch)
            centres, means = (
                np.bincount(stretch, each)[counts > 0] / counts[counts > 0] for each in (x, y)
            )
            lines.append(np.interp(edges[1:], centres, means))
        found = [mean(column.tolist()) for column in np.transpose(lines)]
        lows, highs = np.transpose([each.interval or (each.value, each.value) for each in found])
        return Curve(edges[1:], np.mean(lines, axis=0), lows, highs)

    def as_json(self) -> dict[str, object]:
        row: dict[str, object] = {"label": self.label, "runs": [str(run.path) for run in self.runs]}
        for key in ("episode", "steps", "seconds", *self.runs[0].figures):
            row[key], row[f"{key}_ci"] = self.final(key) or (None, None)
        return row


def compare(folders: Sequence[Path]) -> list[Setting]:
    """A folder is a run, or holds runs."""
    groups, settings = defaultdict[str, list[Run]](list), {}
    for run in {run.path.resolve(): run for folder in folders for run in _runs_in(folder)}.values():
        with naming(file := run.path / runs.CONFIG):
            config = dict(_flattened(parse_yaml(decode(read_bytes(file, MAX_CONFIG_BYTES)))))
        config.pop("seed", None)
        config = {"game": Path(run.game).name, "method": run.header.method, **config}
        groups[name := repr(config)].append(run)
        settings[name] = config
    recipes = [group[0].header.recipe or DEFAULT for group in groups.values()]
    labels = _labels(list(settings.values()), recipes)
    return [
        Setting(label, group, list(map(_columns, group)))
        for label, group in zip(labels, groups.values(), strict=True)
    ]


def _runs_in(folder: Path) -> list[Run]:
    inside = [] if (folder / runs.HEADER).exists() else sorted(folder.glob(f"*/{runs.HEADER}"))
    return list(map(runs.open_run, [header.parent for header in inside] or [folder]))


def _columns(run: Run) -> dict[str, Numbers]:
    if not (rows := list(run.metrics())):
        raise InputError(f"{run.path}: it has no metrics yet")
    keys = set().union(*rows)
    return {key: np.array([row.get(key, np.nan) for row in rows], float) for key in keys}


def _flattened(values: Any, prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in values.items() if isinstance(values, Mapping) else ():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _labels(configs: list[dict[str, Any]], recipes: list[str]) -> list[str]:
    """All that differs, if that is little. Else the recipes, or enough settings to differ by."""
    keys = list(dict.fromkeys(key for config in configs for key in config))
    named = differing = [key for key in keys if len({repr(c.get(key)) for c in configs}) > 1]
    if len(differing) > MOST_NAMED:
        if len(set(recipes)) == len(recipes):
            return recipes
        named = []
        for one, other in combinations(configs, 2):
            if all(one.get(key) == other.get(key) for key in named):
                named.append(next(key for key in differing if one.get(key) != other.get(key)))

    def word(key: str, value: object) -> str:
        text = str(value).lower() if isinstance(value, bool) else str(value)
        return text if key in ("game", "method") else f"{key}={text}"

    more = ", ..." * (len(named) < len(differing))
    return [", ".join(word(k, c[k]) for k in named or ["game"] if k in c) + more for c in configs]
