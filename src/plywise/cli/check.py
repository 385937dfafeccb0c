"""`plywise check`."""

from dataclasses import dataclass

from plywise.catalog import twoplayer
from plywise.catalog.options import option
from plywise.cli import flags
from plywise.errors import InputError
from plywise.views import terminal


@dataclass(frozen=True)
class Checking(twoplayer.RuleOptions):
    game: str | None = option(None, "Your game.", flag="FILE.py:Class")
    games: int = option(100, "How many.", 1, 100_000)
    seed: int = option(0, "The same seed gives the same games.", 0)


def _check(asked: Checking) -> None:
    """Test your own two-player game by random play, in plain Python and compiled."""
    if asked.game is None:
        raise InputError("name the game to check, as FILE.py:Class")
    found = twoplayer.open_game(asked.game, asked.settings).check(asked.games, asked.seed)
    draws = found.games - found.first_wins - found.second_wins
    terminal.console.print(
        f"{terminal.printable(asked.game)} passed: "
        f"{found.games:,} random games, {found.moves:,} moves.\n"
        f"Wins: first player {found.first_wins}, second player {found.second_wins}; draws {draws}. "
        f"Whoever moved last won {found.last_mover_wins}.\n"
        f"Optional methods: {', '.join(found.extras) or 'none'}.",
        soft_wrap=True,
    )


command = flags.command("check", _check, [Checking])
