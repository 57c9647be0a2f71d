"""The building blocks of 95% intervals. SciPy is imported on first use, so that the window does not wait for it."""

import math
from functools import lru_cache
from typing import Literal

import numpy as np

from cutline.stats.cases import Amounts, Floats
from cutline.stats.estimate import Estimate, undefined

SEED = 1  # of all that is drawn at random
TAIL = 0.025
Z = 1.959963984540054
NO_CASES = "There are no cases."
NO_SPREAD = "These cases show no spread to make an interval from."
Scale = Literal["plain", "log", "logit"]

_DOMAINS = {"plain": (-math.inf, math.inf), "log": (0.0, math.inf), "logit": (0.0, 1.0)}
_LARGEST_EXPONENT = 300
_ROUNDING = 1e-14
_FEWEST_UNITS = 1.5  # fewer leave an interval as wide as it can be


def proportion(part: float, whole: float, if_empty: str = NO_CASES) -> Estimate:
    from scipy.special import betaincinv

    if whole == 0:
        return undefined(if_empty)
    low = float(betaincinv(part, whole - part + 1, TAIL)) if part > 0 else 0.0
    high = float(betaincinv(part + 1, whole - part, 1 - TAIL)) if part < whole else 1.0
    return Estimate(part / whole, low, high, "Clopper–Pearson")


def wilson(part: float, whole: float, z: float = Z) -> tuple[float, float]:
    centre = part + z * z / 2
    spread = z * math.sqrt(max(part * (whole - part), 0) / whole + z * z / 4)
    return max(0.0, (centre - spread) / (whole + z * z)), min(1.0, (centre + spread) / (whole + z * z))


@lru_cache(maxsize=64)
def critical(freedom: float) -> float:
    """How many standard errors reach to the end of an interval."""
    from scipy.special import stdtrit

    return Z if math.isinf(freedom) else float(stdtrit(freedom, 1 - TAIL))


def two_sided_p(statistic: float, freedom: float = math.inf) -> float:
    from scipy.special import stdtr

    if math.isinf(freedom):
        return math.erfc(abs(statistic) / math.sqrt(2))
    return 2 * float(stdtr(freedom, -abs(statistic)))


def chi_squared_p(statistic: float, freedom: float) -> float:
    from scipy.special import chdtrc

    return float(chdtrc(freedom, statistic))


def binomial_tail(hits: float, misses: float, rate: float) -> float:
    """The chance of so many hits or more. Effective counts need not be whole."""
    from scipy.special import betainc

    return float(betainc(hits, max(misses, 0) + 1, rate)) if hits else 1.0


def freedom_of(units: float) -> float:
    return max(units, _FEWEST_UNITS) - 1


def unbiasing(units: float) -> float:
    """n / (n - 1): a variance about the units' own mean is too small by this factor."""
    return 1 + 1 / freedom_of(units)


def for_few_units(units: float) -> float:
    """What to multiply a large-sample variance by, so that a normal interval becomes Student's."""
    return unbiasing(units) * (critical(freedom_of(units)) / Z) ** 2


def normal(
    value: float,
    variance: float,
    method: str,
    scale: Scale = "plain",
    bounds: tuple[float, float] = (-math.inf, math.inf),
    z: float = Z,
) -> Estimate:
    """An interval that is symmetric on `scale`, from the variance of the value itself. Never one of no width."""
    floor, ceiling = _DOMAINS[scale]
    if not (variance > (_ROUNDING * value) ** 2 and floor < value < ceiling):
        return Estimate(value, reason=NO_SPREAD)
    margin = z * math.sqrt(variance)
    if scale == "plain":
        low, high = value - margin, value + margin
    elif scale == "log":
        factor = math.exp(min(margin / value, _LARGEST_EXPONENT))
        low, high = value / factor, value * factor
    else:
        factor = math.exp(min(margin / (value * (1 - value)), _LARGEST_EXPONENT))
        low, high = (odds / (odds + 1 - value) for odds in (value / factor, value * factor))
    return Estimate(value, max(low, bounds[0]), min(high, bounds[1]), method)


def percentile(value: float, draws: Floats, method: str) -> Estimate:
    """The middle 95% of the draws, stretched to reach the value if need be."""
    ordered = np.sort(draws[np.isfinite(draws)])
    if not len(ordered):
        return Estimate(value, reason=NO_SPREAD)
    outside = int(TAIL * len(ordered))
    low, high = min(float(ordered[outside]), value), max(float(ordered[-1 - outside]), value)
    return Estimate(value, low, high, method) if high - low > _ROUNDING else Estimate(value, reason=NO_SPREAD)


def difference(first: Estimate, second: Estimate, method: str) -> Estimate:
    """Of independent figures, from the intervals of the two (Zou and Donner's MOVER)."""
    if first.value is None or second.value is None:
        return undefined(first.reason or second.reason)
    value = first.value - second.value
    if first.low is None or first.high is None or second.low is None or second.high is None:
        return Estimate(value, reason=NO_SPREAD)
    low = value - math.hypot(first.value - first.low, second.high - second.value)
    high = value + math.hypot(first.high - first.value, second.value - second.low)
    return Estimate(value, low, high, method)


def weighted_variance(values: Floats, weights: Amounts) -> float:
    """The variance, with divisor n, of values that each occur `weights` times."""
    total = weights.sum()
    deviations = values - float((values * weights).sum() / total)
    variance = float((deviations * deviations * weights).sum() / total)
    return variance if variance > (10 * _ROUNDING) ** 2 else 0.0
