"""The errors that are meant for users to read."""

from collections.abc import Iterator
from contextlib import contextmanager


class PlywiseError(Exception):
    """Something that the user can put right. The command line prints it and exits with 2."""

    def __init__(self, message: str, **beside: object) -> None:
        super().__init__(message)
        self.beside = beside
        """What was understood all the same, as JSON values."""


class InputError(PlywiseError, ValueError):
    """Bad input. The message names the place and the cause."""


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Put the place in front of the message of any bad input that is found inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}", **error.beside) from error
