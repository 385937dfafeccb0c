"""Snake."""

import copy
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import typer

from plywise import models
from plywise.arena import Contestant
from plywise.arena import snake as arena
from plywise.catalog.description import (
    HUMAN,
    Agent,
    Description,
    Match,
    Policy,
    Values,
    unvalued,
    weights_path,
)
from plywise.catalog.options import Options, option
from plywise.errors import InputError
from plywise.formats.qweights import q_function
from plywise.formats.weights import read_weights
from plywise.games.setup import with_options
from plywise.games.snake import MOVE_NAMES, Boards, Observation
from plywise.games.snake.protocol import SnakeGame
from plywise.games.snake.rules import HEADING, MAX_SIZE, MIN_SIZE, MOVES, STRAIGHT
from plywise.planning.snake import YARDSTICKS, Moves, QAgent, Steering
from plywise.views import snake as views
from plywise.views import terminal
from plywise.views.animation import Frame
from plywise.views.notebook import Drawn
from plywise.views.played import Played

if TYPE_CHECKING:
    from plywise.learning.dqn.method import QTask

NAME = "snake"
SHIPPED = {"best": "snake", "grid": "snake-grid", "classic": "snake-classic"}
ROLLOUT, SIMULATIONS = "rollout", 100
AGENTS = (*SHIPPED, *YARDSTICKS, ROLLOUT)
DEFAULT_SIZE = 10
HEADINGS = {
    key: heading
    # Letters, then the arrows as terminals and as Windows send them.
    for keys in ("wdsa", "WDSA", [f"\x1b[{c}" for c in "ACBD"], [f"\xe0{c}" for c in "HMPK"])
    for heading, key in enumerate(keys)
}


@dataclass(frozen=True)
class SnakeOptions(Options):
    size: int | None = option(
        None,
        "Cells a side.",
        MIN_SIZE,
        MAX_SIZE,
        usual="10, or a run's own",
        menu=(6, 8, 10, 14, 20),
        menu_start=DEFAULT_SIZE,
    )


@dataclass(frozen=True)
class SnakeAgent(Agent):
    simulations: int = option(SIMULATIONS, "For each move, by rollout or a selfplay run.", 1, 10**6)


@dataclass(frozen=True, eq=False, repr=False)
class SnakePosition(Drawn):
    boards: Boards

    @property
    def is_over(self) -> bool:
        return self.boards.head_only().outcome != "playing"

    @property
    def score(self) -> int:
        return int(self.boards.scores[0])

    def after(self, action: int) -> "SnakePosition":
        """0 turns left, 1 goes straight and 2 turns right."""
        if self.is_over or action not in range(MOVES):
            raise InputError(f"{action!r} is not a legal action here")
        following = SnakePosition(copy.deepcopy(self.boards))
        following.boards.step(np.array([action], np.int64))
        return following

    def frame(self) -> Frame:
        return views.frame(lambda: views.Scene(self.boards.position()))


class Snake(Description):
    option_type, agents, measures = SnakeOptions, AGENTS, arena.MEASURES
    usual_delay, page, position_type = 0.03, "snake", SnakePosition
    agent_type = SnakeAgent

    @property
    def size(self) -> int:
        return int(self.options.size or DEFAULT_SIZE)

    def start(self, seed: int = 0) -> SnakePosition:
        return SnakePosition(Boards([seed], self.size, None))

    def policy(self, agent: SnakeAgent) -> Policy:
        steering = self.steering(agent)

        def decide(position: SnakePosition) -> tuple[int, Values]:
            boards = position.boards.seen_as(steering.observation)
            values = unvalued(boards.allowed[0])
            if isinstance(steering, QAgent):
                values = np.where(boards.allowed[0], steering.values(boards)[0], values)
            return int(steering.moves(boards)[0]), values

        return Policy(self, agent, decide)

    def contestant(self, agent: SnakeAgent, match: Match) -> Contestant:
        return arena.contestant(self.steering(agent), self.size, match.max_moves)

    def steering(self, agent: SnakeAgent) -> Steering:
        path = None if agent.name in AGENTS else weights_path(agent.name, AGENTS)
        if agent.name != ROLLOUT and not (path and "search" in read_weights(path, NAME).config):
            return _on(load_agent(agent.name), self.size)
        # The search is slow to import.
        from plywise.catalog.twoplayer.networks import evaluator_of, load_model
        from plywise.planning.search.evaluators import Rollouts
        from plywise.planning.snake_search import Searching

        game = self.game
        judge = evaluator_of(load_model(path, NAME, game)) if path else Rollouts(game, agent.seed)
        return Searching(game, judge, agent.simulations, agent.seed)

    @property
    def game(self) -> SnakeGame:
        game: SnakeGame = self.rules_with({})
        return game

    def rules_with(self, settings: Mapping[str, Any]) -> Any:
        game = with_options(SnakeGame, {**settings, **self.options.given()})
        game.initial()  # It refuses a size that is out of range.
        return game

    def play(self, agent: SnakeAgent, match: Match) -> Played:
        if agent.name == HUMAN:
            terminal.say("Each key is one step: arrows or w a s d, space for straight; q quits.")
        steering = _Person() if agent.name == HUMAN else self.steering(agent)
        frames = islice(
            play(steering, self.size, agent.seed), match.max_moves and match.max_moves + 1
        )
        return Played(frames, self.usual_delay)

    def usual_method(self) -> str:
        return "dqn"

    def weights_of(self, agent: str) -> Path:
        return _weights_of(agent, SHIPPED)

    def learned(self, config: Mapping[str, Any]) -> Self:
        return self.with_defaults(SnakeOptions(config.get("game", config).get("size")))

    def training_overrides(self, method: str) -> Mapping[str, Any]:
        return {"size": self.options.size} if method == self.usual_method() else {}

    def q_task(self) -> "QTask":
        from plywise.learning.dqn.snake import TASK  # pydantic is slow to import.

        return TASK


class _Person:
    observation = None

    def moves(self, boards: Boards) -> Moves:
        heading, read = int(boards.states[0, HEADING]), sys.stdin.read
        while (key := typer.getchar() if sys.stdin.isatty() else read(1)) not in ("q", ""):
            wanted = heading if key == " " else HEADINGS.get(key)
            if wanted is not None and (move := (wanted - heading + STRAIGHT) % 4) < MOVES:
                return np.array([move])
        raise EOFError


def load_agent(name: str) -> Steering:
    """A name, a run folder or a weights file."""
    return YARDSTICKS.get(name) or load_learned(name)


def _on(agent: Steering, size: int) -> Steering:
    return agent.on(size) if isinstance(agent, QAgent) else agent


def _weights_of(agent: str, names: Iterable[str]) -> Path:
    return models.shipped(SHIPPED[agent]) if agent in SHIPPED else weights_path(agent, names)


def load_learned(name: str) -> QAgent:
    weights = read_weights(path := _weights_of(name, AGENTS), NAME)
    try:
        observation, size = Observation(weights.config["observation"]), int(weights.config["size"])
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: these weights do not say what they observe") from error
    q = q_function(weights, path, observation.shape(size), len(MOVE_NAMES))
    return QAgent(q, observation, size)


def play(agent: Steering, size: int = DEFAULT_SIZE, seed: int = 0) -> Iterator[Frame]:
    valuer = valuer_for(agent := _on(agent, size))
    return views.game_frames(agent, Boards([seed], size, None).seen_as(valuer.observation), valuer)


def valuer_for(agent: Steering) -> QAgent:
    """Beside an agent that has no values of its own, those of `best` are shown."""
    return agent if isinstance(agent, QAgent) else load_learned("best")


def contestant(name: str, size: int = DEFAULT_SIZE, max_moves: int | None = None) -> Contestant:
    return arena.contestant(_on(load_agent(name), size), size, max_moves)
