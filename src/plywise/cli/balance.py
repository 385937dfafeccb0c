"""`plywise balance`."""

from dataclasses import dataclass
from pathlib import Path

from plywise import catalog
from plywise.catalog import twoplayer
from plywise.catalog.options import CHARTS, Options, option
from plywise.catalog.twoplayer import balance
from plywise.cli import flags
from plywise.errors import InputError, naming
from plywise.files import replacing
from plywise.formats.plain_yaml import parse_yaml
from plywise.views import terminal
from plywise.views.reports import balance_table

MOST_VARIANTS = 12


@dataclass(frozen=True)
class Balancing(Options):
    games: int = option(balance.GAMES, "Games for each variant.", 1, 1_000_000)
    vary: str | None = option(None, "Compare values of one setting.", metavar="KEY=A,B,C")
    max_moves: int | None = option(None, "A game this long is a draw.", 1, usual="1,000 or more")
    plot: Path | None = option(None, "Draw the charts.", metavar="FILE", suffixes=CHARTS)

    def variants(self) -> dict[str, dict[str, object]]:
        """Each one's label, and its settings."""
        if self.vary is None:
            return {"": {}}
        key, _, listed = (part.strip() for part in self.vary.partition("="))
        texts = [text.strip() for text in listed.split(",")]
        with naming(f"--vary {self.vary:.60}"):
            if not (key and all(texts) and len(texts) <= MOST_VARIANTS):
                raise InputError(f"write it as KEY=A,B,C, with at most {MOST_VARIANTS} values")
            return {f"{key}={text}": {key: parse_yaml(text)} for text in texts}


def command(name: str) -> flags.Command:
    kind = catalog.find(name, "balance").kind

    def judge(
        options: Options, asked: Balancing, agent: twoplayer.Agent, printing: flags.Printing
    ) -> None:
        """Have equal agents play from the true start, and report what a designer would ask."""
        variants, reports = asked.variants(), {}
        games = {
            label: twoplayer.open_game(name, options.given()).with_options(settings)
            for label, settings in variants.items()
        }
        with terminal.counting(len(games) * balance.games_in_all(asked.games)) as count:
            for label, game in games.items():
                reports[label] = balance.judge_balance(
                    game.as_learned_by([agent.name]), agent, asked.games, asked.max_moves, count
                )
                if printing.as_json:
                    terminal.print_json({"variant": variants[label], **reports[label].as_json()})
        if not printing.as_json:
            terminal.console.print(balance_table(reports, balance.DEEPER))
        if asked.plot:
            from plywise.views.charts import balance_chart  # Matplotlib is slow to import.

            with replacing(asked.plot) as draft:
                balance_chart(reports, balance.DEEPER).savefig(draft)

    groups = kind.option_type, Balancing, kind.agent_type, flags.Printing
    return flags.command("balance", judge, groups, kind)
