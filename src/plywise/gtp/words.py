"""The arguments of GTP commands."""

import math
import re
from contextlib import suppress

from plywise.errors import InputError
from plywise.games.go import Go, positions
from plywise.games.go.board import BLACK, WHITE

COLOURS = {"b": BLACK, "black": BLACK, "w": WHITE, "white": WHITE}


def colour_of(word: str) -> int:
    if word.lower() not in COLOURS:
        raise InputError("invalid color")
    return COLOURS[word.lower()]


def whole(word: str) -> int:
    if not word.isdecimal() or len(word) > 10:
        raise InputError("syntax error")
    return int(word)


def number(word: str) -> float:
    try:
        found = float(word)
    except ValueError:
        found = math.nan
    if not math.isfinite(found):
        raise InputError("syntax error")
    return found


def action_of(game: Go, vertex: str) -> int | None:
    """None for a point that lies off this board."""
    if not re.fullmatch(r"pass|[a-hj-z][1-9][0-9]?", vertex, re.IGNORECASE):
        raise InputError("syntax error")
    with suppress(InputError):
        return positions.vertex(game, vertex)
    return None
