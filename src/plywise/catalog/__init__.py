"""The one table of games. Each entry names the `Description` that every interface works from.

Nothing is imported until it is needed, so that `--help` answers at once.
"""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from plywise.errors import InputError

if TYPE_CHECKING:
    from plywise.catalog.description import Description

USUAL_VERBS = ("solve", "play", "eval", "train")
EVERY_VERB = (*USUAL_VERBS, "balance")


class Entry(NamedTuple):
    name: str
    """As the help shows it."""
    title: str
    summary: str
    rules: str = ""
    """`module:Class`, for a game in the search's protocol."""
    description: str = ".twoplayer:TurnBased"
    """`module:Class`, with a dot first for a module of this package."""
    verbs: tuple[str, ...] = EVERY_VERB
    pattern: str = ""
    """Matches the names of an open-ended set of games."""

    @property
    def kind(self) -> type["Description"]:
        return resolve_name(re.sub(r"^\.", f"{__name__}.", self.description))  # type: ignore[no-any-return]


GYM = Entry(
    "gym:ENV_ID",
    "Gymnasium",
    "any environment",
    "",
    ".gym:Environment",
    USUAL_VERBS,
    pattern="gym:*",
)
OWN_GAME = Entry("FILE.py:Class", "Your own game", "any turn-based game", pattern="*.py:*")
GAMES = (
    Entry(
        "blockblast",
        "Block Blast",
        "three pieces on an 8×8 board",
        "",
        ".blockblast:BlockBlast",
        USUAL_VERBS,
    ),
    Entry("maze", "Maze", "the way to a goal", "", ".maze:Mazes", USUAL_VERBS),
    Entry(
        "mdp", "MDP", "a decision process in a CSV or NPZ file", "", ".mdp:Mdp", ("solve", "train")
    ),
    Entry("snake", "Snake", "fill the board", "", ".snake:Snake", ("play", "eval", "train")),
    Entry("go", "Go", "5×5 to 19×19", "plywise.games.go:Go", ".go:GoGame"),
    Entry("connect4", "Connect Four", "7×6", "plywise.games.connect4:ConnectFour"),
    GYM,
    OWN_GAME,
)


def games_for(verb: str | None) -> list[Entry]:
    return [entry for entry in GAMES if verb is None or verb in entry.verbs]


def find(game: str, verb: str | None = None) -> Entry:
    """The entry for a game as the user named it."""
    entries = games_for(verb)
    for entry in entries:
        if fnmatchcase(game, entry.pattern or entry.name):
            return entry
    fault = f"cannot {verb}" if verb else "there is no game"
    raise InputError(f"{fault} {game!r}; choose from {', '.join(e.name for e in entries)}")


def make(game: Any, options: Mapping[str, Any] | None = None) -> "Description":
    """From a name, a rules class or instance, a Gymnasium env or its class, or a description."""
    from plywise.catalog.description import Description

    if isinstance(game, Description):
        return game.with_options(options) if options else game
    kind = game if isinstance(game, type) else type(game)
    if isinstance(game, str):
        entry = find(game)
    elif hasattr(game, "reset") and hasattr(game, "step"):
        entry = GYM
    elif hasattr(game, "step") or issubclass(kind, tuple):
        built_in = (e for e in GAMES if e.rules and resolve_name(e.rules) is kind)
        entry = next(built_in, OWN_GAME)
    else:
        raise InputError(f"a game is a name, a rules class or a Gymnasium env, not {game!r:.60}")
    return entry.kind(entry, game, entry.kind.option_type.of(options or {}))
