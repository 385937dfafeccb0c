"""`plywise play`: show a game in the terminal, and record it."""

from dataclasses import dataclass
from pathlib import Path

from plywise import catalog
from plywise.catalog.description import Agent, Match
from plywise.catalog.options import Options, check_output, option
from plywise.cli import flags


@dataclass(frozen=True)
class Showing(Options):
    delay: float | None = option(None, "Seconds to show each move.", 0, 60, usual="{delay}")
    record: Path | None = option(None, "Save the game, as {records}.", metavar="FILE")


def command(name: str) -> flags.Command:
    kind = catalog.find(name, "play").kind

    def play(options: Options, agent: Agent, match: Match, showing: Showing) -> None:
        """Watch an agent play, or play yourself."""
        if showing.record:
            check_output(showing.record, kind.records)
        game = catalog.make(name, options.given()).as_learned_by([agent.name, *match.opponents()])
        played = game.play(agent, match)
        if showing.delay is not None:
            played.delay = showing.delay
        try:
            played.show()
        finally:  # Also if the opponent fails.
            if showing.record:
                played.save(showing.record)

    groups = kind.option_type, kind.agent_type, kind.match_type, Showing
    return flags.command("play", play, groups, kind)
