"""95% intervals. SciPy is imported on first use, so that the window does not wait for it."""

import math
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from cutline.stats.estimate import Estimate, undefined

Z = 1.959963984540054
NO_SPREAD = "These cases show no spread to make an interval from."
Scale = Literal["plain", "log", "logit", "fisher"]


def proportion(part: int, whole: int, if_empty: str = "There are no cases.") -> Estimate:
    from scipy.special import betaincinv

    if whole == 0:
        return undefined(if_empty)
    low = float(betaincinv(part, whole - part + 1, 0.025)) if part else 0.0
    high = float(betaincinv(part + 1, whole - part, 0.975)) if part < whole else 1.0
    return Estimate(part / whole, low, high, "Clopper–Pearson")


def wilson(part: int, whole: int) -> tuple[float, float]:
    centre = part + Z * Z / 2
    spread = Z * math.sqrt(part * (whole - part) / whole + Z * Z / 4)
    return max(0.0, (centre - spread) / (whole + Z * Z)), min(1.0, (centre + spread) / (whole + Z * Z))


def normal(
    value: float,
    variance: float,
    method: str,
    scale: Scale = "plain",
    bounds: tuple[float, float] = (-math.inf, math.inf),
) -> Estimate:
    """An interval that is symmetric on `scale`, from the variance of the value itself. Never one of no width."""
    floor, ceiling = {"plain": (-math.inf, math.inf), "log": (0, math.inf), "logit": (0, 1), "fisher": (-1, 1)}[scale]
    if not (variance > 1e-28 * value * value and variance > 0 and floor < value < ceiling):
        return Estimate(value, reason=NO_SPREAD)
    margin = Z * math.sqrt(variance)
    if scale == "plain":
        low, high = value - margin, value + margin
    elif scale == "log":
        factor = math.exp(min(margin / value, 300))
        low, high = value / factor, value * factor
    else:  # Fisher's z is the logit of the range -1 to 1
        below, above = value - floor, ceiling - value
        factor = math.exp(min(margin * (ceiling - floor) / (below * above), 300))
        low, high = (floor + (ceiling - floor) * odds / (odds + above) for odds in (below / factor, below * factor))
    return Estimate(value, max(low, bounds[0]), min(high, bounds[1]), method)


def percentile(value: float, draws: NDArray[np.floating], method: str) -> Estimate:
    """The middle 95% of bootstrap draws."""
    finite = draws[np.isfinite(draws)]
    low, high = np.quantile(finite, [0.025, 0.975]).tolist() if len(finite) else (value, value)
    return Estimate(value, low, high, method) if high - low > 1e-14 else Estimate(value, reason=NO_SPREAD)


def weighted_variance(values: NDArray[np.floating], weights: NDArray[np.number]) -> float:
    """The variance, with divisor n, of values that each occur `weights` times."""
    total = weights.sum()
    deviations = values - float((values * weights).sum() / total)
    variance = float((deviations * deviations * weights).sum() / total)
    return variance if variance > 1e-26 else 0.0  # anything smaller is rounding
