"""`plywise studio`."""

import threading
import webbrowser
from contextlib import suppress
from typing import Annotated

import typer

from plywise.studio.api.games import add_games
from plywise.studio.server import USUAL_PORT, serve
from plywise.views import terminal
from plywise.views.qr import qr_code


def command(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, show_default=f"{USUAL_PORT}, or a free one")
    ] = None,
    host: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="This computer's address on your network, for a phone. The link gets a token.",
        ),
    ] = None,
    game: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE.py:Class", help="Offer your own game too. It may be repeated."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
) -> None:
    """Play, solve and train in a web page. Runs are kept in runs/."""

    def announce(link: str) -> None:
        terminal.console.print(f"The studio is at {link}  (Ctrl-C stops it)", soft_wrap=True)
        if host:
            terminal.console.print(qr_code(link), soft_wrap=True)
        if browser:  # A text browser would not return until it is closed.
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    add_games(game or ())
    with suppress(KeyboardInterrupt):
        serve(port, host, announce)
