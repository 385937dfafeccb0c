"""The arena: every agent plays the same seeds, and is reported in the same way."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from plywise.arena.statistics import Estimate
from plywise.errors import InputError


class GameRecord(NamedTuple):
    figures: Mapping[str, float]
    """A game may leave a figure out, as a lost game leaves out the steps to win."""
    moves: int
    seconds: float
    """The agent's time for those moves, without compiling or loading."""


Contestant = Callable[[Sequence[int]], Iterable[GameRecord]]
"""Plays one game for each seed, singly or in batches, and yields each as it ends."""

Measure = Callable[[Sequence[float]], Estimate]


@dataclass(frozen=True)
class Report:
    agent: str
    games: int
    ms_per_move: float
    estimates: Mapping[str, Estimate | None]
    """None for a figure that no game gave."""

    def _repr_html_(self) -> str:
        rows = [("agent", self.agent, ""), ("games", f"{self.games:,}", "")]
        for key, estimate in self.estimates.items():
            value, interval = estimate or (math.nan, None)
            rows.append((key, f"{value:,.5g}", " to ".join(f"{n:,.4g}" for n in interval or ())))
        cells = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows)
        body = "".join(f"<tr>{row}</tr>" for row in cells)
        return f"<table><tr><th></th><th></th><th>95% interval</th></tr>{body}</table>"

    def as_json(self) -> dict[str, object]:
        """Figures such as `seat_wins 1` and `seat_wins 2` become one list."""
        row: dict[str, Any] = {
            "agent": self.agent,
            "games": self.games,
            "ms_per_move": self.ms_per_move,
        }
        for key, estimate in self.estimates.items():
            (name, _, place), parts = key.partition(" "), estimate or (None, None)
            for field, part in zip((name, f"{name}_ci"), parts, strict=True):
                row[field] = [*row.get(field, ()), part] if place else part
        return row


def game_seeds(seed: int, games: int) -> list[int]:
    """Unrelated seeds, so that runs with the seeds 0 and 1 share no game."""
    words = np.random.SeedSequence(seed).generate_state(games, np.uint64)
    return [int(word) >> 1 for word in words]


def evaluate(
    agent: str,
    contestant: Contestant,
    measures: Mapping[str, Measure],
    games: int,
    seed: int = 0,
    on_game: Callable[[GameRecord], object] = lambda record: None,
) -> Report:
    """Play `games` games, and estimate each figure named in `measures`."""
    if not isinstance(games, Integral) or games < 1:
        raise InputError(f"the number of games must be at least 1, and whole, not {games!r}")
    records = []
    for record in contestant(game_seeds(seed, games)):
        records.append(record)
        on_game(record)
    estimates = {}
    for key, measure in measures.items():
        samples = [record.figures[key] for record in records if key in record.figures]
        estimates[key] = measure(samples) if samples else None
    moves = sum(record.moves for record in records)
    seconds = sum(record.seconds for record in records)
    return Report(agent, len(records), 1000 * seconds / max(moves, 1), estimates)
