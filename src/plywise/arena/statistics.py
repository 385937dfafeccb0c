"""Estimates with 95% intervals, each from one number per game."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

Z = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    value: float
    interval: tuple[float, float] | None
    """None when the games are too few to give one."""


def mean(samples: Sequence[float]) -> Estimate:
    """The mean, with Student's interval."""
    from scipy.special import stdtrit  # Slow to import, and most commands never need it.

    centre, count = fmean(samples), len(samples)
    if count < 2:
        return Estimate(centre, None)
    margin = float(stdtrit(count - 1, 0.975)) * stdev(map(float, samples)) / math.sqrt(count)
    return Estimate(centre, (centre - margin, centre + margin))


def rate(samples: Sequence[float]) -> Estimate:
    """The share of ones, with Wilson's interval, which holds near 0 and 1 too."""
    share, count = fmean(samples), len(samples)
    margin = Z * math.sqrt(share * (1 - share) / count + (Z / count / 2) ** 2)
    centre, scale = share + Z**2 / count / 2, 1 + Z**2 / count
    low, high = (centre - margin) / scale, (centre + margin) / scale
    return Estimate(share, (low if share > 0 else 0.0, high if share < 1 else 1.0))


def total(samples: Sequence[float]) -> Estimate:
    """The number of ones, with the interval of their rate scaled to match."""
    low, high = rate(samples).interval or (0, 1)
    return Estimate(round(sum(samples)), (low * len(samples), high * len(samples)))
