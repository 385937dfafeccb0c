"""`eval` and `train` for any Gymnasium environment."""

from typing import Annotated

import typer

from plywise.arena.gym import MEASURES
from plywise.catalog import gym
from plywise.cli import options, training
from plywise.cli.evaluating import compare


def eval_command(
    context: typer.Context,
    agents: Annotated[
        list[str], typer.Option("--agent", help="Each: random, a run folder or a weights file.")
    ],
    games: options.Games = 100,
    max_moves: Annotated[int | None, typer.Option(min=1, help="Stop after this many.")] = None,
    assignments: options.Assignments = None,
    plot: options.Chart = None,
    as_json: options.Json = False,
    seed: options.Seed = 0,
) -> None:
    """Compare agents on the same episodes of a Gymnasium environment."""
    settings = {**gym.env_options(context.obj, agents), **options.assigned(assignments)}
    contestants = {name: gym.contestant(context.obj, name, settings, max_moves) for name in agents}
    compare(contestants, MEASURES, games, seed, plot, as_json)


@training.command
def train_command(assignments: options.Assignments = None) -> dict[str, object]:
    """Q-learning on an environment with discrete actions and vector observations."""
    return {"env_options": options.assigned(assignments)}
