"""`plywise eval`: the arena with a progress bar, then a table, JSON or charts."""

from dataclasses import dataclass, replace
from pathlib import Path

from plywise import catalog
from plywise.catalog.description import BEST, Agent, Match
from plywise.catalog.options import CHARTS, Options, option
from plywise.cli import flags
from plywise.files import replacing
from plywise.views import terminal
from plywise.views.reports import report_table


@dataclass(frozen=True)
class Comparing(Options):
    agents: list[str] | None = option(
        None, "{agents}. Repeat it to compare.", flag="--agent", metavar="A", usual=BEST
    )
    games: int | None = option(None, "Games for each agent.", 1, 1_000_000, usual="{games}")
    plot: Path | None = option(None, "Draw the charts.", metavar="FILE", suffixes=CHARTS)


def command(name: str) -> flags.Command:
    kind = catalog.find(name, "eval").kind

    def evaluate(
        options: Options, asked: Comparing, agent: Agent, match: Match, printing: flags.Printing
    ) -> None:
        """Compare agents on the same seeds."""
        names, games = list(dict.fromkeys(asked.agents or [BEST])), asked.games or kind.usual_games
        game = catalog.make(name, options.given()).as_learned_by([*names, *match.opponents()])
        agents, reports = [replace(agent, name=each) for each in names], []
        with terminal.counting(games * len(agents)) as count:
            for report in game.evaluate(agents, match, games, count):
                reports.append(report)
                if printing.as_json:
                    terminal.print_json(report.as_json())
        if not printing.as_json:
            terminal.console.print(report_table(reports))
        if asked.plot:
            from plywise.views.charts import comparison_chart  # Matplotlib is slow to import.

            with replacing(asked.plot) as draft:
                comparison_chart(reports, next(iter(game.measures))).savefig(draft)

    groups = kind.option_type, Comparing, kind.agent_type, kind.match_type, flags.Printing
    return flags.command("eval", evaluate, groups, kind)
