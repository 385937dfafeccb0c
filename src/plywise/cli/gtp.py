"""`plywise gtp`."""

import io
import sys

from plywise import catalog
from plywise.catalog.go import GoGame, GoOptions
from plywise.catalog.twoplayer import Agent
from plywise.cli import flags


def _serve(options: GoOptions, agent: Agent) -> None:
    """Speak the Go Text Protocol on standard input and output, for a board program."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8", errors="replace")
    GoGame(catalog.find("go"), "go", options).serve_gtp(agent, sys.stdin, sys.stdout)


command = flags.command("gtp", _serve, (GoOptions, Agent), GoGame)
