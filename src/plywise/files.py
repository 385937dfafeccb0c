"""The one way to write a file: whole, or not at all."""

import errno
import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from plywise.errors import InputError, PlywiseError

DRAFT = ".plywise-draft-"
PAUSES_FOR_A_READER = (0.05, 0.2, 1.0, 3.0)


class WriteError(PlywiseError):
    """A file could not be written, and is as it was."""

    def __init__(self, path: Path, error: OSError) -> None:
        cause = error.strerror or error
        super().__init__(f"{path}: cannot be written: {cause}. What was saved before is intact")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft with the suffix of `path`, which takes its place if the block ends well."""
    try:
        if path.exists() and not path.is_file():  # A pipe or a device holds nothing to lose.
            yield path
            return
        target = path.resolve()  # A link stays a link.
        draft = target.with_name(f"{DRAFT}{secrets.token_hex(4)}{path.suffix}")
        draft.touch(exist_ok=False)
        try:
            if target.exists():
                if not os.access(target, os.W_OK):
                    raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
                shutil.copymode(target, draft)
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            _move(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise WriteError(path, error) from error


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def write_keeping_old(path: Path, data: bytes) -> Path | None:
    """Returns the new name of what the file held, if that was anything else."""
    with replacing(path) as draft:
        draft.write_bytes(data)
        if not path.is_file() or (old := path.read_bytes()) in (b"", data):
            return None
        write_file(kept := unused_name(path.with_stem(f"{path.stem}-old")), old)
    return kept


def unused_name(path: Path) -> Path:
    """`game.sgf` if there is no such file, and otherwise `game-2.sgf`, `game-3.sgf` and so on."""
    numbered = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    return next(name for name in numbered if not os.path.lexists(name))


def protect_inputs(outputs: Iterable[Path | None], inputs: Iterable[str]) -> None:
    """Refuse an output that is an input, under any of its names or as standard input."""
    read = {_identity(source) for source in inputs} - {None}
    for path in outputs:
        if path and _identity(path) in read:
            raise InputError(f"{path}: this would overwrite an input; choose another name")


def remove_drafts(folder: Path) -> None:
    """Clear up after a writer that was killed, in a folder that nobody else is writing to."""
    for draft in folder.glob(f"{DRAFT}*"):
        with suppress(OSError):
            draft.unlink()


def _move(draft: Path, target: Path) -> None:
    """Windows refuses while another program, such as the studio, has the old file open."""
    for pause in PAUSES_FOR_A_READER:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


def _identity(file: str | Path) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        found = os.fstat(sys.stdin.fileno()) if file == "-" else Path(file).stat()
        return found.st_dev, found.st_ino
    return None
