"""Tygem's `.gib` and WBaduk's `.ngf` records, turned into SGF by pysgf."""

import re
from typing import Any

from pysgf import GoGame, ParseError

from plywise.errors import InputError

GIB = re.compile(r"\s*+\\(?:HS|GS|\[GAME)")
NGF = re.compile(
    r"\s*+[^\n(]*+(?:\((?!\s*;)[^\n(]*+)*+\n\s*+(\d\d?)\s*\n(?=.*\nPM..[BW])", re.DOTALL
)


def as_sgf(text: str) -> str:
    """Any other text is left as it is."""
    try:
        if GIB.match(text):
            return str(_from_gib(text).sgf())
        if heading := NGF.match(text):
            return str(_from_ngf(text, int(heading[1])).sgf())
    except (ParseError, LookupError) as error:
        raise InputError(f"a damaged Tygem or WBaduk record: {error!s:.80}") from error
    return text


def _from_gib(text: str) -> Any:
    if "\\GE" not in text:
        raise ParseError("it is cut short")
    root = GoGame.parse_gib(text)
    # pysgf takes every board for 19×19, and drops a komi of 0 or that of an unfinished game.
    if (size := re.search(r"\bLINE:(\d+)", text)) and size[1] != "19":
        root.set_property("SZ", size[1])
        root.clear_property("AB")
    if tenths := re.search(r"\bGONGJE:(-?\d{1,4})", text):
        root.set_property("KM", int(tenths[1]) / 10)
    return root


def _from_ngf(text: str, size: int) -> Any:
    root = GoGame.parse_ngf(text)
    if "PW" not in root.properties:  # pysgf then goes on with a board of its own choosing.
        raise ParseError(f"the heading of this {size}×{size} game cannot be read")
    return root
