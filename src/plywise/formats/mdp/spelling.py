"""Telling a slip of the keyboard from a name that is meant to differ."""

import re
from collections.abc import Iterable, Iterator
from unicodedata import normalize

WORD = re.compile(r"[^\W\d_]{4,}")
"""Shorter words, and numbers, differ on purpose: `win` and `won`, or `s10` and `s1`."""


def find_twins(suspects: Iterable[str], known: Iterable[str]) -> tuple[str, str] | None:
    """A suspect and a known name that differ in case, in spacing, or by one slip in a word."""
    by_key = {key: name for name in suspects for key in _keys(name)}
    pairs = ((by_key[key], name) for name in known for key in _keys(name) if key in by_key)
    return next(pairs, None) if by_key else None


def _keys(name: str) -> Iterator[str]:
    """Two names are one slip apart if leaving out at most a letter of each makes them equal.

    A word's first and last letters stay, so `healthy` is not `wealthy`, nor `stateA` `stateB`.
    """
    plain = " ".join(normalize("NFKC", name).casefold().rstrip(".").split())
    yield plain
    for word in WORD.finditer(plain):
        for at in range(word.start() + 1, word.end() - 1):
            yield plain[:at] + plain[at + 1 :]
