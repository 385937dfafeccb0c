"""Timing rivals side by side. Import this first: it holds every library to one thread."""

import os
import statistics
import time
from collections.abc import Callable, Mapping

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ[variable] = "1"


def cpu_seconds(work: Callable[[], object]) -> float:
    """Processor time, which other programs on the machine disturb less than the clock."""
    start = time.process_time()
    work()
    return time.process_time() - start


def side_by_side(rivals: Mapping[str, Callable[[], object]], rounds: int = 5) -> dict[str, float]:
    """Each rival's median time. They take turns, so that drift in the machine falls on all."""
    times = [{name: cpu_seconds(work) for name, work in rivals.items()} for _ in range(rounds)]
    return {name: statistics.median(row[name] for row in times) for name in rivals}
