"""How exactly and how quickly screenshots are read: `python benchmarks/screenshots.py`.

The real screenshots belong to others, so they lie outside the repository, in ../shared/data.
"""

import timing  # isort: skip

import argparse
import statistics
import sys
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from screenshots.screens import (  # noqa: E402
    draw,
    random_screen,
    with_drag,
    with_lift,
    with_nudge,
    with_popup,
    with_used_slot,
)
from screenshots.wear import HARSH, MILD, shrunk, verdict  # noqa: E402


def report(name, cases):
    """Read each (file, true position), and print the verdicts and the processor time."""
    verdicts = Counter()

    def judge(data, truth):
        verdicts[verdict(data, truth)] += 1

    seconds = [timing.cpu_seconds(partial(judge, *case)) for case in cases]
    counts = "".join(f"{verdicts[kind]:9}" for kind in ("exact", "flagged", "wrong"))
    print(f"{name:32}{counts}{statistics.median(seconds):10.3f}{max(seconds):9.3f}", flush=True)


def real(folder, rng, worn):
    paths = sorted(folder.glob("*.[pj][np]g"))
    truths = [path.with_suffix(".txt").read_text().strip() for path in paths]
    images = [Image.open(path).convert("RGB") for path in paths]
    report("real, as saved", zip(map(Path.read_bytes, paths), truths, strict=True))
    report("real, 1,280 pixels, JPEG 70", zip(map(shrunk, images), truths, strict=True))
    report("real, covered", ((path.read_bytes(), None) for path in folder.glob("covered/*")))
    for name, wear in (MILD | HARSH).items() if worn else ():
        report(f"real, {name}", zip((wear(image, rng) for image in images), truths, strict=True))


def screens(count, rng):
    return map(random_screen, rng.integers(10**5, 10**9, count).tolist())


def generated(count, rng):
    for name, wear in (MILD | HARSH).items():
        report(f"generated, {name}", ((wear(draw(s), rng), s.text) for s in screens(count, rng)))
    report("generated, pop-up", ((shrunk(draw(with_popup(s))), None) for s in screens(count, rng)))


def drags(count, rng):
    """Any reading of a drag is wrong. A used slot looks much the same, and must be read."""
    used = map(with_used_slot, screens(count, rng))
    report("generated, a used slot", ((shrunk(draw(s)), s.text) for s in used))
    holds = {"mid-drag": with_drag, "above the board": with_lift}
    holds |= {f"{n} pixels off": partial(with_nudge, pixels=n) for n in (2, 3, 4, 6, 10, 16)}
    for name, hold in holds.items():
        report(f"generated, {name}", ((shrunk(draw(hold(s))), None) for s in screens(count, rng)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--real", type=Path, default=ROOT.parent / "shared/data/screenshots")
    parser.add_argument("--worn", action="store_true", help="also distort the real screenshots")
    parser.add_argument("--screens", type=int, default=20, help="generated screens for each row")
    parser.add_argument("--drags", type=int, default=20, help="the same, for the rows on drags")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print(f"{'':32}    exact  flagged    wrong  median s  worst s")
    if options.real.is_dir():
        real(options.real, np.random.default_rng(options.seed), options.worn)
    else:
        print(f"no real screenshots in {options.real}")
    if options.screens:
        generated(options.screens, np.random.default_rng(options.seed))
    if options.drags:
        drags(options.drags, np.random.default_rng([options.seed, 1]))
