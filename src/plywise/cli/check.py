"""`plywise check`."""

from typing import Annotated

import typer

from plywise.catalog import twoplayer
from plywise.cli import options, output
from plywise.cli.twoplayer import flags


def check_command(
    game: Annotated[str, typer.Argument(metavar="FILE.py:Class")],
    games: Annotated[int, typer.Option("--games", min=1, max=100_000, help="How many.")] = 100,
    assignments: options.Assignments = None,
    seed: options.Seed = 0,
) -> None:
    """Test your own two-player game by random play, in plain Python and compiled."""
    found = twoplayer.check(game, flags.game_options(assignments), games, seed)
    draws = found.games - found.first_wins - found.second_wins
    output.console.print(
        f"{output.printable(game)} passed: {found.games:,} random games, {found.moves:,} moves.\n"
        f"Wins: first player {found.first_wins}, second player {found.second_wins}; draws {draws}. "
        f"Whoever moved last won {found.last_mover_wins}.\n"
        f"Optional methods: {', '.join(found.extras) or 'none'}.",
        soft_wrap=True,
    )
