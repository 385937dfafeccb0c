"""Snake, as every interface calls it."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from plywise import models
from plywise.arena import Contestant
from plywise.arena.snake import contestant as arena_contestant
from plywise.catalog.trained import weights_path
from plywise.errors import InputError
from plywise.formats.qweights import q_function
from plywise.formats.weights import read_weights
from plywise.games.snake import MOVE_NAMES, Boards, Observation
from plywise.planning.snake import YARDSTICKS, Agent, QAgent
from plywise.views.animation import Frame
from plywise.views.snake import game_frames

if TYPE_CHECKING:
    from plywise.formats.settings import Values
    from plywise.learning.dqn.snake import SnakeSettings
    from plywise.learning.trainer import Resources, Trainer

NAME = "snake"
SHIPPED = {"best": "snake", "classic": "snake-classic"}
AGENTS = (*SHIPPED, *YARDSTICKS)
DEFAULT_SIZE = 10


def load_agent(name: str) -> Agent:
    """A name, a run folder or a weights file."""
    return YARDSTICKS.get(name) or load_learned(name)


def load_learned(name: str) -> QAgent:
    path = models.shipped(SHIPPED[name]) if name in SHIPPED else weights_path(name, AGENTS)
    weights = read_weights(path, NAME)
    try:
        observation, size = Observation(weights.config["observation"]), int(weights.config["size"])
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: these weights do not say what they observe") from error
    return QAgent(q_function(weights, path, observation.shape, len(MOVE_NAMES)), observation, size)


def board_size(agents: list[Agent], asked: int | None = None) -> int:
    """The size that was asked for, or else the one that the first learned agent was trained on."""
    trained_on = (agent.size for agent in agents if isinstance(agent, QAgent))
    return next(trained_on, DEFAULT_SIZE) if asked is None else asked


def play(agent: Agent, size: int = DEFAULT_SIZE, seed: int = 0) -> Iterator[Frame]:
    """One game. Beside an agent that has no values of its own, the frames show those of `best`."""
    valuer = agent if isinstance(agent, QAgent) else load_learned("best")
    return game_frames(agent, Boards([seed], size, valuer.observation), valuer)


def contestant(name: str, size: int = DEFAULT_SIZE, max_moves: int | None = None) -> Contestant:
    return arena_contestant(load_agent(name), size, max_moves)


def training_settings(game: str, config: str | Path | None, overrides: "Values") -> "SnakeSettings":
    from plywise.formats.settings import load_settings
    from plywise.learning.dqn.snake import PRESETS, SnakeSettings

    return load_settings(SnakeSettings, PRESETS, config, overrides)


def new_trainer(game: str, settings: "SnakeSettings", resources: "Resources") -> "Trainer":
    from plywise.learning.dqn.snake import SnakeWorld
    from plywise.learning.dqn.trainer import QTrainer
    from plywise.learning.trainer import Budget

    if resources.scheduler:
        raise InputError("--scheduler is for self-play; Snake trains on local cores")
    resources.check_no_gpu("Snake")
    return QTrainer(NAME, settings, SnakeWorld(settings, resources.workers or 1), Budget(minutes=2))
