"""`solve` for two-player games: rank the moves in a position, or review a whole game."""

import os
from collections.abc import Iterable, Iterator
from itertools import groupby, tee
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Group
from rich.progress import track
from rich.text import Text

from plywise.catalog import twoplayer
from plywise.catalog.twoplayer import BEST, Agent
from plywise.cli import options, output
from plywise.cli.solving import Answer, solve_each
from plywise.cli.twoplayer import flags
from plywise.errors import InputError
from plywise.files import unused_name
from plywise.formats.sgf import Record, commented_sgf
from plywise.games.connect4 import ConnectFour
from plywise.games.go import Go
from plywise.games.twoplayer import Game, Position
from plywise.planning.analysis import Analysis, chance
from plywise.planning.evaluators import Judge
from plywise.planning.review import Judgement, mistakes
from plywise.views import twoplayer as views
from plywise.views.twoplayer_pictures import position_picture

REVIEW_SIMULATIONS = 400
MOST_THREADS = 8
INPUT_HELP = "Go: a record. Other games: the moves so far, as 4453 or a1,b2. - is standard input."


def solve_command(
    context: typer.Context,
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help=INPUT_HELP)],
    name: flags.Analyst = BEST,
    simulations: flags.Simulations = None,
    seconds: flags.Seconds = None,
    classic: flags.Classic = False,
    move: Annotated[
        int | None, typer.Option("--move", min=1, help="The position before this move.")
    ] = None,
    review: Annotated[bool, typer.Option("--review", help="Judge every move of the game.")] = False,
    save: Annotated[
        Path | None, options.output_file("--save", "Go: where --review writes its SGF.", (".sgf",))
    ] = None,
    komi: flags.Komi = None,
    assignments: options.Assignments = None,
    explain: options.Explain = False,
    plot: options.Picture = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Rank the moves in a position, with their visits, priors and values."""
    rules = twoplayer.open_game_for(context.obj, [name], flags.game_options(assignments, komi=komi))
    is_go = isinstance(rules.game, Go)
    if review and move:
        raise InputError("give either --review or --move")
    if save and not (review and is_go and len(inputs) == 1):
        raise InputError("--save is for the --review of one Go record")
    options.protect_inputs([save], inputs)
    usual = REVIEW_SIMULATIONS if review and not seconds else None
    agent = Agent(name, simulations or usual, seconds, classic, seed)
    # Only many positions at once are worth sharing among cores.
    threads = min(MOST_THREADS, os.cpu_count() or 1) if review or len(inputs) > 1 else 1
    twoplayer.load_judge(rules, agent, threads)  # A wrong agent is one error, not one an input.

    def judge_for(game: Game) -> Judge:
        return twoplayer.load_judge(rules._replace(game=game), agent, threads)

    def read(source: str) -> Record | InputError:
        try:
            return (
                twoplayer.read_record(source, komi)
                if is_go
                else twoplayer.read_moves(rules.game, source)
            )
        except InputError as error:
            return error

    def position_in(record: Record) -> Position:
        return record.before_move(move) if move else record.end

    def analyse_ahead(ahead: Iterable[Record | InputError]) -> Iterator[Analysis]:
        positions = (position_in(record) for record in ahead if isinstance(record, Record))
        for game, group in groupby(positions, lambda position: position.game):
            yield from twoplayer.analyse_all(group, judge_for(game), agent)

    records, ahead = tee(map(read, inputs)) if not review else (map(read, inputs), ())
    analyses = analyse_ahead(ahead)

    def solve(source: str) -> Answer:
        if isinstance(record := next(records), InputError):
            raise record
        with rules.explaining_faults():
            if review:
                path = save or _review_path(source) if is_go else None
                answer = _reviewed(record, judge_for(record.end.game), agent, path)
            else:
                # A fault in a user's rules ends the searches that were made ahead.
                answer = _ranked(next(analyses, None) or next(analyse_ahead([record])), explain)
        return _with_komi_note(answer, record.komi_note) if record.komi_note else answer

    solve_each(inputs, solve, plot, as_json)


def _ranked(analysis: Analysis, explain: bool) -> Answer:
    position, moves = analysis.position, analysis.moves()

    def as_json() -> dict[str, object]:
        rows = [
            {
                "move": _json_move(position.game, edge.action),
                "visits": edge.visits,
                "prior": edge.prior,
                "value": edge.worth,
            }
            for edge in moves
        ]
        return _describe(position) | {"value": analysis.value, "moves": rows}

    def draw(path: Path) -> None:
        caption = views.status_line(position)
        if moves:
            caption += f": {moves[0].move}, with a {chance(analysis.value):.0%} chance"
        position_picture(position, caption, moves, analysis.ownership()).save(path)

    return Answer(as_json, lambda: views.analysis_text(analysis, explain), draw)


def _reviewed(record: Record, judge: Judge, agent: Agent, save: Path | None) -> Answer:
    game, hidden = record.end.game, not output.status.is_terminal
    judging = twoplayer.review_game(record, judge, agent)
    judgements = list(
        track(
            judging,
            "Reviewing",
            len(record.turns),
            console=output.status,
            transient=True,
            disable=hidden,
        )
    )
    if save:
        output.save_record(save, commented_sgf(record, judgements))

    def row(judgement: Judgement) -> dict[str, object]:
        return {
            "number": judgement.number,
            "player": judgement.turn.before.to_play,
            "move": _json_move(game, judgement.turn.action),
            "chance": judgement.chance,
            "loss": judgement.loss,
            "better": _json_move(game, judgement.better[0].action),
        }

    def as_json() -> dict[str, object]:
        found = {
            "review": list(map(row, judgements)),
            "mistakes": list(map(row, mistakes(judgements))),
        }
        return _describe(record.end) | found | ({"sgf": str(save)} if save else {})

    def draw(path: Path) -> None:
        from plywise.views.review import review_chart  # Matplotlib is slow to import.

        review_chart(judgements, views.side_names(game)[0]).savefig(path)

    note = [Text(f"The commented record is {output.printable(str(save))}")] if save else []
    return Answer(as_json, lambda: Group(views.review_text(record.end, judgements), *note), draw)


def _with_komi_note(answer: Answer, note: str) -> Answer:
    return answer._replace(
        as_json=lambda: {**answer.as_json(), "komi_note": note},
        as_text=lambda: Group(answer.as_text(), Text(f"{note}. --komi gives another.")),
    )


def _review_path(source: str) -> Path:
    """In the working directory."""
    return unused_name(Path(f"{'game' if source == '-' else Path(source).stem}-review.sgf"))


def _describe(position: Position) -> dict[str, object]:
    game = position.game
    row: dict[str, object] = {"size": game.size, "komi": game.komi} if isinstance(game, Go) else {}
    drawn = (
        game.rows(position.state)
        if isinstance(game, Go | ConnectFour)
        else game.draw(position.state).splitlines()
    )
    return row | {"board": drawn, "to_play": position.to_play, "over": position.is_over}


def _json_move(game: Game, action: int) -> int | str:
    return action + 1 if isinstance(game, ConnectFour) else game.move_name(action)
