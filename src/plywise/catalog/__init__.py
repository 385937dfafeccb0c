"""The one table from a game's name to the code that serves it.

Each entry names a family. `plywise.catalog.<family>` joins that family's rules, agents, reader,
view and trainer into the functions that every interface calls, and `plywise.cli.<family>` holds
its commands. Nothing is imported until it is needed, so that `--help` answers at once.
"""

from fnmatch import fnmatchcase
from typing import NamedTuple

from plywise.errors import InputError


class Entry(NamedTuple):
    name: str
    """As the help shows it."""
    family: str
    verbs: tuple[str, ...]
    summary: str
    pattern: str = ""
    """Matches the names of an open-ended set of games."""
    rules: str = ""
    """`module:Class`, where one family serves several games."""


EVERY_VERB = ("solve", "play", "eval", "train")

GAMES = (
    Entry("blockblast", "blockblast", EVERY_VERB, "three pieces on an 8×8 board"),
    Entry("maze", "maze", ("solve", "play", "eval"), "the way to a goal, by Bellman's equations"),
    Entry("mdp", "mdp", ("solve",), "a Markov decision process in a CSV or NPZ file"),
    Entry("gym:ENV_ID", "mdp", ("solve",), "a Gymnasium environment with a table", "gym:*"),
    Entry("snake", "snake", ("play", "eval", "train"), "deep Q-learning"),
    Entry("gym:ENV_ID", "gym", ("eval", "train"), "a Gymnasium environment", "gym:*"),
    Entry("go", "twoplayer", EVERY_VERB, "5×5 to 19×19", rules="plywise.games.go:Go"),
    Entry("connect4", "twoplayer", EVERY_VERB, "7×6", rules="plywise.games.connect4:ConnectFour"),
    Entry("FILE.py:Class", "twoplayer", EVERY_VERB, "your own two-player game", "*.py:*"),
)


def games_for(verb: str) -> list[Entry]:
    return [entry for entry in GAMES if verb in entry.verbs]


def find(game: str, verb: str) -> Entry:
    """The entry that serves `verb` for the game as the user named it."""
    entries = games_for(verb)
    for entry in entries:
        if fnmatchcase(game, entry.pattern or entry.name):
            return entry
    raise InputError(f"cannot {verb} {game!r}; choose from {', '.join(e.name for e in entries)}")
