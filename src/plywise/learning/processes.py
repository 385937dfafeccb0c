"""Calling a function in another process."""

import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any


class Process:
    """Not one of `multiprocessing`'s, which would run the user's script again as it starts."""

    def __init__(self) -> None:
        program = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as w; w.serve()"
        self._child: Any = subprocess.Popen(
            [sys.executable, "-c", program, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is the caller's to handle.
        )

    @property
    def status(self) -> int | None:
        return self._child.returncode  # type: ignore[no-any-return]

    def ask(self, message: bytes) -> Any:
        """A pickled function and its argument. Gives what it returns or raises, or None if the
        process has died."""
        with suppress(EOFError, OSError, ValueError, pickle.UnpicklingError):
            self._child.stdin.write(message)
            self._child.stdin.flush()
            return pickle.load(self._child.stdout)
        return None

    def stop(self) -> None:
        with suppress(OSError), self._child:
            self._child.kill()


def serve() -> None:
    """Make the calls on standard input until the caller hangs up."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows sends it to this process too.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # For whatever the rules may print.
    with suppress(EOFError, BrokenPipeError), replies:
        while True:
            function, argument = pickle.load(sys.stdin.buffer)
            try:
                result = function(argument)
            except Exception as error:
                result = error
            pickle.dump(result, replies)
            replies.flush()
