"""The `plywise` command. It finds the command for a verb and a game, and reports errors."""

import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.metadata import version
from typing import Annotated, Any

import typer

from plywise import catalog
from plywise.errors import PlywiseError
from plywise.views import terminal

GAME_VERBS = {
    "solve": "Find the best moves in a position.",
    "play": "Play a game, or watch an agent play it.",
    "eval": "Compare agents over many games.",
    "train": "Train an agent, into a run folder.",
    "balance": "See how fair, long and deep a game is.",
}
OTHER_VERBS = {
    "studio": "Play, solve and train in a web page.",
    "resume": "Continue a training run.",
    "compare": "Set training runs side by side.",
    "gtp": "Be a Go engine for a board program.",
    "check": "Test your own game.",
}
"""Each verb's module has its `command`. If the verb takes a game, that makes one for the game."""

# The arguments after a verb belong to the command that it forwards to, `--help` included.
FORWARD_ARGUMENTS = {
    "allow_extra_args": True,
    "allow_interspersed_args": False,
    "ignore_unknown_options": True,
}


def _new_app() -> typer.Typer:
    return typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def command_for(verb: str, game: str | None = None) -> Callable[..., None]:
    command: Any = import_module(f"plywise.cli.{verb}").command
    return command if game is None else command(game)  # type: ignore[no-any-return]


def _forward(verb: str, words: Sequence[str], game: str | None = None) -> None:
    app = _new_app()
    app.command()(command_for(verb, game))
    app(list(words), prog_name=f"plywise {verb} {game or ''}".strip())


def _add_game_verb(app: typer.Typer, verb: str, summary: str) -> None:
    games = "\n\n".join(f"[bold]{e.name}[/]: {e.summary}" for e in catalog.games_for(verb))

    @app.command(
        verb,
        help=f"{summary}\n\n{games}\n\nFor a game's options: plywise {verb} GAME --help",
        short_help=summary,
        no_args_is_help=True,
        context_settings=FORWARD_ARGUMENTS,
    )
    def run(context: typer.Context, game: Annotated[str, typer.Argument(metavar="GAME")]) -> None:
        _forward(verb, context.args, game)


def _add_other_verb(app: typer.Typer, verb: str, summary: str) -> None:
    @app.command(verb, help=summary, add_help_option=False, context_settings=FORWARD_ARGUMENTS)
    def run(context: typer.Context) -> None:
        _forward(verb, context.args)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"plywise {version('plywise')}")
        raise typer.Exit


def _build_app() -> typer.Typer:
    app = _new_app()

    @app.callback(no_args_is_help=True)
    def plywise(
        version: Annotated[
            bool, typer.Option("--version", callback=_show_version, help="Show the version.")
        ] = False,
    ) -> None:
        """Plan and learn in games."""

    for verb, summary in GAME_VERBS.items():
        _add_game_verb(app, verb, summary)
    for verb, summary in OTHER_VERBS.items():
        _add_other_verb(app, verb, summary)
    return app


def main(words: Sequence[str] | None = None) -> None:
    """Run the command line; it always ends in `SystemExit`."""
    words = sys.argv[1:] if words is None else words
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal has × or accents.
    terminal.announce_compiling()
    try:
        _build_app()(list(words), prog_name="plywise")
    except PlywiseError as error:
        message = str(error)
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        message = f"{place}{error.strerror or error}"
    terminal.report_error(message, as_json="--json" in words)
    sys.exit(terminal.BAD_INPUT)
