"""Block Blast's agents by name, and their plans for a hand."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from plywise.arena import Contestant
from plywise.arena.blockblast import MAX_MOVES
from plywise.arena.blockblast import contestant as arena_contestant
from plywise.catalog.description import weights_path
from plywise.errors import InputError, naming
from plywise.formats.blockblast import (
    MAX_TEXT_BYTES,
    format_position,
    parse_position,
    position_json,
)
from plywise.formats.image import is_image, refuse_other_picture
from plywise.formats.text import check_size, decode
from plywise.formats.weights import read_weights
from plywise.games.blockblast import Puzzle, Rules, Step
from plywise.games.blockblast.puzzle import earnings
from plywise.planning.blockblast.agents import HandPlayer, lookahead_agent, play_hand, random_agent
from plywise.planning.blockblast.goal import Goal
from plywise.planning.blockblast.lookahead import DEPTHS
from plywise.planning.blockblast.planner import Planner, shipped_value
from plywise.planning.blockblast.risk import death_risk
from plywise.planning.blockblast.value import BoardValue

if TYPE_CHECKING:
    from plywise.formats.screenshot import Reading

NAME = "blockblast"
AGENTS = ("best", *DEPTHS, "random")
MAX_FILE_BYTES = 50_000_000


@dataclass(frozen=True)
class Setup:
    """The rules, and what the agents play for."""

    rules: Rules = Rules()
    goal: Goal | None = None
    """None is `survive` for the shipped agent, and for other weights what they were trained for."""
    gamma: float = 1.0


class Plan(NamedTuple):
    position: Puzzle
    steps: list[Step]
    risk: float | None
    """The chance that the next hand, from the `uniform` dealer, cannot be placed. None if this
    hand is not all placed."""

    @property
    def complete(self) -> bool:
        return len(self.steps) == self.position.pieces_left

    def as_json(self) -> dict[str, object]:
        lines, points = earnings(self.steps)
        return {
            "moves": [
                {**s.move._asdict(), "lines": s.lines, "points": s.points} for s in self.steps
            ],
            "complete": self.complete,
            "lines": lines,
            "points": points,
            "risk": self.risk,
        }


class DoubtfulReadingError(InputError):
    """A screenshot that may have been misread, with the best reading of it."""

    def __init__(self, position: Puzzle, reading: "Reading") -> None:
        super().__init__(
            f"{reading.problem}. Take another screenshot, or correct this best reading and solve "
            f"it as a text file:\n\n{format_position(position)}",
            **position_json(position),
            doubtful=np.argwhere(reading.doubtful).tolist(),
        )
        self.position, self.reading = position, reading


def load_agent(name: str, setup: Setup = Setup()) -> Callable[[int], HandPlayer]:
    """A name, a run folder or a weights file. The result takes a game's seed."""
    if name == "random":
        return random_agent
    agent = lookahead_agent(DEPTHS[name], setup.gamma) if name in DEPTHS else _planner(name, setup)
    return lambda seed: agent


def _planner(name: str, setup: Setup) -> Planner:
    if name == "best":
        goal = setup.goal or Goal.SURVIVE
        return Planner(shipped_value(goal), goal, setup.rules)
    weights = read_weights(weights_path(name, AGENTS), NAME)
    trained_for = Goal.SCORE if weights.config.get("goal") == Goal.SCORE else Goal.SURVIVE
    if setup.goal not in (None, trained_for):
        raise InputError(f"{name}: these weights were trained for the goal {trained_for}")
    with naming(name):
        return Planner(BoardValue.from_arrays(weights.arrays), trained_for, setup.rules)


def read_position(data: bytes) -> tuple[Puzzle, "Reading | None"]:
    """A typed position, or a screenshot with how it was read."""
    if not is_image(data):
        try:
            check_size(len(data), MAX_TEXT_BYTES)
            return parse_position(decode(data)), None
        except InputError:
            refuse_other_picture(data)
            raise
    from plywise.formats.screenshot import read_screenshot

    reading = read_screenshot(data)
    position = Puzzle.from_arrays(reading.board, reading.hand)
    if reading.problem:
        raise DoubtfulReadingError(position, reading)
    return position, reading


def solve(
    position: Puzzle, agent: HandPlayer, rules: Rules = Rules(), count: int = 3
) -> list[Plan]:
    """The agent's plan for the hand, then its next best if it ranks plans: `count` at most."""
    if isinstance(agent, Planner):
        found = [position.replay(o.moves, rules.points) for o in agent.options(position, count)]
    else:
        found = [play_hand(agent, position, rules.points)]
    plans = []
    for steps in found:
        end = steps[-1].after if steps else position
        risk = None if end.pieces_left else death_risk(end.board, rules.table.pieces)
        plans.append(Plan(position, steps, risk))
    return plans


def contestant(name: str, setup: Setup = Setup(), max_moves: int = MAX_MOVES) -> Contestant:
    return arena_contestant(load_agent(name, setup), setup.rules, max_moves)
