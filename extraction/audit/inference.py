"""Intervals and tests over resumes. Facts of one resume move together, so the resume is the unit."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import sqrt
from random import Random
from statistics import fmean, quantiles

_DRAWS = 2000
_EXACT_UP_TO = 13  # resumes, for which every way of flipping the signs is tried
_FLIPS = 2**_EXACT_UP_TO
_Z = 1.96


@dataclass(frozen=True, slots=True)
class Interval:
    """An estimate with its 95% interval."""

    value: float
    low: float
    high: float


def resampled_mean(values: Sequence[float]) -> Interval:
    """The percentile bootstrap. Seeded, so that the same trials give the same report."""
    random = Random(0)
    cuts = quantiles((fmean(random.choices(values, k=len(values))) for _ in range(_DRAWS)), n=40)
    return Interval(*(round(number, 4) for number in (fmean(values), cuts[0], cuts[-1])))


def chance_of_excess(differences: Sequence[float]) -> float:
    """The one-sided p-value of a paired permutation test: were there no effect, each sign is a coin toss."""
    moved = [difference for difference in differences if difference]
    observed = sum(moved) - 1e-9
    if len(moved) <= _EXACT_UP_TO:
        totals = [sum(flipped) for flipped in product(*((each, -each) for each in moved))]
    else:
        random = Random(0)
        totals = [observed, *(sum(random.choice((each, -each)) for each in moved) for _ in range(_FLIPS))]
    return fmean(total >= observed for total in totals)


def proportion(count: int, of: int) -> Interval:
    """Wilson's interval, which stays honest when the count is zero."""
    share, spread = count / of, _Z**2 / of
    middle = (share + spread / 2) / (1 + spread)
    half = sqrt(spread * (share * (1 - share) + spread / 4)) / (1 + spread)
    return Interval(share, max(middle - half, 0.0), min(middle + half, 1.0))
