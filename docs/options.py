"""Write options.md from the commands themselves: python docs/options.py"""

from pathlib import Path

import typer

from plywise import catalog
from plywise.cli.app import GAME_VERBS, OTHER_VERBS, command_for

HEAD = """# Options

Every option, as `docs/options.py` finds it in the games' descriptions. In [Python](python.md),
`--max-moves` is `max_moves`. [Commands](commands.md) explains them.
"""


def rows(verb, game=None):
    app = typer.Typer(add_completion=False)
    app.command()(command_for(verb, game))
    for flag in typer.main.get_command(app).params:
        usual = flag.show_default if isinstance(flag.show_default, str) else flag.default
        name = flag.opts[0] if flag.param_type_name == "option" else flag.metavar
        yield name, flag.help or "", "" if usual is None or usual is False else str(usual)


def section(title, commands):
    """A row that several of the commands share is given once."""
    found = {}
    for verb, game in commands:
        for row in rows(verb, game):
            found.setdefault(row, []).append(verb)
    lines = [
        f"| `{name}` | {', '.join(verbs)} | {meaning} | {usual} |"
        for (name, meaning, usual), verbs in sorted(found.items())
    ]
    return "\n".join(
        [f"## {title}\n", "| Option | In | Meaning | Default |", "|---" * 4 + "|", *lines, ""]
    )


def page():
    games = [
        section(e.title, [(verb, e.name) for verb in GAME_VERBS if verb in e.verbs])
        for e in catalog.GAMES
    ]
    return "\n".join([HEAD, *games, section("Other commands", [(v, None) for v in OTHER_VERBS])])


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), "utf-8")
