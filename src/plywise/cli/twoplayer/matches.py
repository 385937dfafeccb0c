"""`play` and `eval` for two-player games."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from plywise.arena.match import MEASURES
from plywise.catalog import twoplayer
from plywise.catalog.twoplayer import BEST, ROLLOUT, Agent, Match
from plywise.cli import options, output
from plywise.cli.evaluating import compare
from plywise.cli.playing import HUMAN, ask, show_game
from plywise.cli.twoplayer import flags
from plywise.errors import InputError
from plywise.formats.gtp.client import PATIENCE
from plywise.formats.sgf import write_sgf
from plywise.games.go import Go
from plywise.games.twoplayer import Position
from plywise.planning.players import RESIGN, Player, Tables
from plywise.views.animation import Frame
from plywise.views.twoplayer import frame

PLAYERS = "best, rollout, random, a run folder, a weights file or gtp:COMMAND"


class Person:
    def choose(self, tables: Tables) -> dict[int, int]:
        ((table, position),) = tables.items()

        def understand(text: str) -> int:
            return RESIGN if text.lower() == "resign" else position.action_named(text)

        legal = position.legal().nonzero()[0]
        examples = ", ".join(dict.fromkeys(position.game.move_name(legal[n]) for n in (0, -1)))
        return {table: ask(f"Your move (such as {examples}), resign, or q", understand)}


def play_command(
    context: typer.Context,
    name: Annotated[str, typer.Option("--agent", metavar="A", help=f"human, {PLAYERS}.")] = BEST,
    against: Annotated[
        str | None,
        typer.Option(
            "--against", metavar="A", help="It moves second. If left out, you move first."
        ),
    ] = None,
    simulations: flags.Simulations = None,
    seconds: flags.Seconds = None,
    classic: flags.Classic = False,
    size: flags.Size = None,
    komi: flags.Komi = None,
    assignments: options.Assignments = None,
    record: Annotated[
        Path | None,
        options.output_file("--record", "Save a GIF, or for Go an SGF.", (".gif", ".sgf")),
    ] = None,
    delay: options.Delay = 0.3,
    timeout: flags.Timeout = PATIENCE,
    seed: options.Seed = 0,
) -> None:
    """Play against an agent, or watch two agents."""
    names = (name, against) if against else (HUMAN, BEST if name == HUMAN else name)
    rules = twoplayer.open_game_for(context.obj, names, flags.game_options(assignments, size, komi))
    is_go, as_sgf = isinstance(rules.game, Go), bool(record and record.suffix.lower() == ".sgf")
    if as_sgf and not is_go:
        raise InputError(f"{record}: only Go is recorded as SGF; use a .gif")
    agent, typed = Agent(BEST, simulations, seconds, classic, seed, timeout), HUMAN in names
    last, result = Position.start(rules.game), "Void"

    def frames(players: list[Player]) -> Iterator[Frame]:
        nonlocal last, result
        for last in twoplayer.play_game(last, players):  # noqa: B020
            if not last.is_over:
                yield frame(last)
        words, result = twoplayer.ending(
            last, twoplayer.load_judge(rules, agent) if typed and is_go else None
        )
        yield frame(last, words)

    def save_sgf() -> None:
        if record and as_sgf and (last.moves or not record.exists()):
            tags = {"PB": names[0], "PW": names[1], "RE": result}
            output.save_record(record, write_sgf(last, tags))

    with ExitStack() as stack:
        stack.enter_context(rules.explaining_faults())
        players = [
            Person()
            if side == HUMAN
            else stack.enter_context(
                twoplayer.open_player(rules, replace(agent, name=side, seed=2 * seed + seat), typed)
            )
            for seat, side in enumerate(names)
        ]
        stack.callback(save_sgf)  # Also if the opponent fails.
        show_game(frames(players), delay, None if as_sgf else record, typed)


def eval_command(
    context: typer.Context,
    names: Annotated[
        list[str] | None,
        typer.Option("--agent", metavar="A", help=f"{PLAYERS}. Give several to compare."),
    ] = None,
    against: Annotated[str, typer.Option("--against", metavar="A", help="The opponent.")] = ROLLOUT,
    games: options.Games = 20,
    simulations: flags.Simulations = None,
    against_simulations: Annotated[
        int | None, typer.Option("--against-simulations", min=1, help="If the opponent's differ.")
    ] = None,
    seconds: flags.Seconds = None,
    classic: flags.Classic = False,
    size: flags.Size = None,
    komi: flags.Komi = None,
    assignments: options.Assignments = None,
    opening: Annotated[
        int | None,
        typer.Option(
            "--opening", min=0, max=1000, help="Random moves to start each pair of games."
        ),
    ] = None,
    max_moves: Annotated[
        int | None,
        typer.Option(
            "--max-moves", min=1, help="A game this long is a draw.", show_default="1,000 or more"
        ),
    ] = None,
    save: Annotated[
        Path | None, typer.Option("--save", metavar="DIR", file_okay=False, help="Keep each game.")
    ] = None,
    timeout: flags.Timeout = PATIENCE,
    plot: options.Chart = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Play a match with colours swapped and varied openings, and report Elo."""
    names, given = names or [BEST], flags.game_options(assignments, size, komi)
    rules = twoplayer.open_game_for(context.obj, [*names, against], given)
    agent = Agent(BEST, simulations, seconds, classic, timeout=timeout)
    opponent = replace(agent, name=against, simulations=against_simulations or simulations)
    match = Match(rules, opponent, opening, max_moves, save)
    contestants = {name: match.contestant(replace(agent, name=name)) for name in names}
    with rules.explaining_faults():
        compare(contestants, MEASURES, games, seed, plot, as_json)
