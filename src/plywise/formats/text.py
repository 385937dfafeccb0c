"""Getting a user's file as bytes, and bytes as text."""

import sys
from contextlib import nullcontext
from pathlib import Path

import chardet

from plywise.errors import InputError

STANDARD_INPUT = "-"


def read_bytes(source: str | Path, limit: int) -> bytes:
    """Read a file, or standard input for `-`, and refuse more than `limit` bytes."""
    try:
        from_stdin = str(source) == STANDARD_INPUT
        with nullcontext(sys.stdin.buffer) if from_stdin else Path(source).open("rb") as stream:
            data = stream.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from error
    check_size(data, limit)
    return data


def check_size(data: bytes, limit: int) -> None:
    if len(data) > limit:
        raise InputError(f"larger than the limit of {limit:,} bytes")


def decode(data: bytes) -> str:
    """The text in `data`, in whichever encoding it was saved."""
    encoding = chardet.detect(data, prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError("not a text file")
    return data.decode(encoding, errors="replace")
