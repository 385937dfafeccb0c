"""Getting a user's file as bytes, and bytes as text."""

import sys
from collections.abc import Sequence
from pathlib import Path

import chardet

from plywise.errors import InputError

STANDARD_INPUT = "-"


def read_bytes(source: str | Path, limit: int) -> bytes:
    """Read a file, or standard input for `-`, and refuse more than `limit` bytes."""
    try:
        if str(source) == STANDARD_INPUT:
            data = sys.stdin.buffer.read(limit + 1)
        else:
            check_size(size := Path(source).stat().st_size, limit)
            with Path(source).open("rb") as stream:
                data = stream.read(size or limit + 1)  # A pipe has no size.
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from error
    check_size(len(data), limit)
    return data


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"larger than the limit of {limit:,} bytes")


def decode(data: bytes, among: Sequence[str] | None = None) -> str:
    """The text in `data`, in whichever encoding it was saved. `among` starts with the usual one."""
    encoding = chardet.detect(
        data,
        max_bytes=len(data) + 1,  # All of it counts, since the first accent may come near the end.
        prefer_superset=True,
        include_encodings=among,
        no_match_encoding=among[0] if among else "cp1252",
    )["encoding"]
    if encoding is None:
        raise InputError("not a text file")
    return data.decode(encoding, errors="replace")
