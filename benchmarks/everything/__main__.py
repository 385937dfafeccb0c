"""Every feature through every interface, on a usual input and on one at least ten times as large.

python benchmarks/everything [WORD ...]    the cases whose interface and name hold all the words

first  the first run after an install, with an empty compile cache (the usual input only)
cold   a new process: imports, loading and one call
warm   the same call again in that process; a command has none
MB     the peak of resident memory, over the process and its children
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import inputs
import psutil
from cases import CASES

SAMPLE_SECONDS = 0.05


def processor_seconds():
    """Of this process, and of its children whether they live or have ended."""
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(process.cpu_times()[:4]) for process in family[1:]) + (
        time.process_time() + sum(os.times()[2:4])
    )


def run_here(name, large, clock):
    """What the child process does. Prints the seconds, cold and then warm."""
    case, start = CASES[name], clock()
    with case.prepare(case.sizes[large]) as work:
        work()
        seconds = [clock() - start]
        if case.interface != "command":
            getattr(work, "settle", lambda: None)()  # The studio compiles ahead meanwhile.
            start = clock()
            work()
            seconds.append(clock() - start)
    print(json.dumps(seconds))


def run_apart(name, large, folder, cache, options):
    """The seconds, and the peak of memory."""
    words = [sys.executable, Path(__file__).parent.resolve(), "--case", name]
    words += ["--large"] * large + ["--processor"] * options.processor
    environment = os.environ | {"PLYWISE_CACHE": str(cache)}
    child, peak = psutil.Popen(words, cwd=folder, env=environment, stdout=subprocess.PIPE), 0
    while child.poll() is None:
        with suppress(psutil.NoSuchProcess):
            # A command's and the studio's memory is that of the process that this child starts.
            family = child.children(recursive=True) or [child]
            peak = max(peak, sum(process.memory_info().rss for process in family))
        time.sleep(SAMPLE_SECONDS)
    if child.returncode:
        sys.exit(f"{name} failed")
    return json.loads(child.communicate()[0].splitlines()[-1]), peak


def report(name, folder, options):
    case, cells = CASES[name], []
    cache = options.cache or Path(tempfile.mkdtemp(dir=folder))
    (first, *_), _ = run_apart(name, False, folder, cache, options)
    for large in (False, True):
        (cold, *warm), peak = run_apart(name, large, folder, cache, options)
        shown = f"{case.sizes[large]:,}", f"{cold:.2f}", *(f"{s:.2g}" for s in warm or ())
        cells += [*shown, *[""] * (not warm), f"{peak / 1e6:.0f}"]
    first = "" if options.cache else f"{first:.1f}"
    print(f"| {' | '.join([name, first, *cells])} |", flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("words", nargs="*")
    parser.add_argument("--cache", type=Path, help="a compile cache to keep; leaves out `first`")
    parser.add_argument("--processor", action="store_true", help="its time, on a busy machine")
    parser.add_argument("--case", help=argparse.SUPPRESS)
    parser.add_argument("--large", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.case:
        clock = processor_seconds if options.processor else time.perf_counter
        run_here(options.case, options.large, clock)
        return
    print("| Case | First | N | Cold | Warm | MB | N | Cold | Warm | MB |")
    print("|---" + "|---:" * 9 + "|")
    with tempfile.TemporaryDirectory() as folder:
        inputs.write_all(Path(folder))
        for name in CASES:
            if all(word in name for word in options.words):
                report(name, folder, options)


if __name__ == "__main__":
    main()
