"""The `plywise` program, and `python -m plywise`."""

import atexit
import gc

from plywise.cli.app import main


def run() -> None:
    # Loading Numba makes many objects and no garbage. Looking for some, then and again at exit,
    # took a third of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    main()


if __name__ == "__main__":
    run()
