"""The errors that are meant for users to read."""


class PlywiseError(Exception):
    """Something that the user can put right. The command line prints it and exits with 2."""

    def __init__(self, message: str, **beside: object) -> None:
        super().__init__(message)
        self.beside = beside
        """What was understood all the same, as JSON values."""


class InputError(PlywiseError, ValueError):
    """Bad input. The message names the place and the cause."""
