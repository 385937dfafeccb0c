"""`plywise gtp`."""

import io
import sys

from plywise.catalog import twoplayer
from plywise.cli import options
from plywise.cli.twoplayer import flags


def gtp_command(
    name: flags.Analyst = twoplayer.BEST,
    simulations: flags.Simulations = None,
    seconds: flags.Seconds = None,
    classic: flags.Classic = False,
    size: flags.Size = None,
    komi: flags.Komi = None,
    seed: options.Seed = 0,
) -> None:
    """Speak the Go Text Protocol on standard input and output, for a board program."""
    rules = twoplayer.open_game("go", flags.game_options(None, size, komi))
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8", errors="replace")
    agent = twoplayer.Agent(name, simulations, seconds, classic, seed)
    twoplayer.serve_gtp(rules, agent, sys.stdin, sys.stdout)
