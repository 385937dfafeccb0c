"""`train` for two-player games."""

import typer

from plywise.catalog import twoplayer
from plywise.catalog.training import Resources
from plywise.cli import options, training
from plywise.cli.twoplayer import flags


def train_command(
    context: typer.Context,
    config: training.Config = None,
    episodes: training.Episodes = None,
    minutes: training.Minutes = None,
    out: training.Out = None,
    render: training.Render = False,
    workers: training.Workers = None,
    scheduler: training.Scheduler = None,
    size: flags.Size = None,
    komi: flags.Komi = None,
    assignments: flags.Assignments = None,
    seed: training.TrainingSeed = None,
    tensorboard: training.TensorBoard = False,
    as_json: options.Json = False,
) -> None:
    """Learn the game from nothing, by self-play. The preset `classic` is AlphaGo Zero's recipe."""
    given = flags.game_options(assignments, size, komi)
    with twoplayer.open_game(context.obj, given).explaining_faults():
        training.train(
            context.obj,
            config,
            training.budget(episodes, minutes),
            out,
            overrides={"seed": seed, "game": given},
            resources=Resources(workers, scheduler),
            render=render,
            tensorboard=tensorboard,
            as_json=as_json,
        )
