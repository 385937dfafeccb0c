"""`plywise check`."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from plywise.catalog import twoplayer
from plywise.catalog.options import option
from plywise.cli import flags
from plywise.errors import InputError
from plywise.games.checking import Findings
from plywise.games.compiling import slow_methods
from plywise.games.slow_lines import slow_lines
from plywise.games.twoplayer import PLACES
from plywise.views import terminal
from plywise.views.words import figure


@dataclass(frozen=True)
class Checking(twoplayer.RuleOptions):
    game: str | None = option(None, "Your game.", flag="FILE.py:Class")
    games: int = option(100, "How many.", 1, 100_000)
    seed: int = option(0, "The same seed gives the same games.", 0)


def _check(asked: Checking) -> None:
    """Test your own game by random play, in plain Python and compiled."""
    if asked.game is None:
        raise InputError("name the game to check, as FILE.py:Class")
    rules = twoplayer.open_game(asked.game, asked.settings)
    found = rules.check(asked.games, asked.seed)
    lines = [
        f"{asked.game} passed: {found.games:,} random games, {found.moves:,} moves.",
        _results(found),
        f"Optional methods: {', '.join(found.extras) or 'none'}.",
    ]
    if slow := slow_methods(rules.game):
        lines.append(
            f"\nIt runs, but slowly, with {', '.join(slow)} as plain Python. To compile it:"
        )
        lines += (
            f"  {Path(file).name}, line {n}: {how}" for file, n, how in slow_lines(rules.game)
        )
    terminal.console.print(terminal.printable("\n".join(lines)), soft_wrap=True)


def _results(found: Findings) -> str:
    if found.returns:
        low, middle, high = (figure(pick(found.returns)) for pick in (min, fmean, max))
        return f"Returns: from {low} to {high}, and {middle} on average."
    wins = ", ".join(f"{place} player {n}" for place, n in zip(PLACES, found.wins, strict=False))
    return f"Wins: {wins}; draws {found.draws}. Whoever moved last won {found.last_mover_wins}."


command = flags.command("check", _check, [Checking])
