"""What the figures would be if another share of cases were positive. Uncertainty stays that of the real counts."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from cutline.stats import intervals
from cutline.stats.binary import missing_class
from cutline.stats.estimate import Estimate, undefined
from cutline.stats.matrix import Outcomes

SEED = 1
RESAMPLES = 2_000


def reweighted(tp: Any, fn: Any, fp: Any, tn: Any, prevalence: float | None) -> tuple[Any, Any, Any, Any]:
    """The counts, single or arrays, scaled within each class to this prevalence and the same total."""
    if prevalence is None:
        return tp, fn, fp, tn
    total = tp + fn + fp + tn
    positive, negative = prevalence * total / (tp + fn), (1 - prevalence) * total / (fp + tn)
    return tp * positive, fn * positive, fp * negative, tn * negative


def bootstrapped(of_counts: Callable[..., Any], outcomes: Outcomes, prevalence: float) -> Estimate:
    if missing := missing_class(outcomes):
        return missing
    with np.errstate(divide="ignore", invalid="ignore"):
        values = of_counts(*reweighted(*_resamples(outcomes), prevalence))
    if not np.isfinite(values[0]):
        return undefined("It would divide by 0 for these counts.")
    return intervals.percentile(float(values[0]), values[1:], f"bootstrap within each class, seed {SEED}")


@lru_cache(maxsize=4)
def _resamples(outcomes: Outcomes) -> tuple[Any, Any, Any, Any]:
    """The real counts, followed by resamples that keep the size of each class."""
    random = np.random.default_rng(SEED)
    tp, fp = (
        np.append(called, random.binomial(size, called / size, RESAMPLES)).astype(np.float64)
        for called, size in ((outcomes.tp, outcomes.positives), (outcomes.fp, outcomes.negatives))
    )
    return tp, outcomes.positives - tp, fp, outcomes.negatives - fp


def predictive_value(outcomes: Outcomes, prevalence: float, called_positive: bool, right: bool) -> Estimate:
    """The share of positive, or negative, calls that are right, or wrong, with Mercaldo's logit interval."""
    if missing := missing_class(outcomes):
        return missing
    tp, fn, fp, tn = outcomes
    positives, negatives = (tp, fp) if called_positive else (fn, tn)
    if not positives + negatives:
        return undefined(f"No case is predicted {'positive' if called_positive else 'negative'}.")
    sides = [(positives, outcomes.positives, prevalence), (negatives, outcomes.negatives, 1 - prevalence)]
    if called_positive != right:
        sides.reverse()

    def share(added: float) -> tuple[float, float]:
        rates = [((part + added / 2) / (whole + added), whole + added, weight) for part, whole, weight in sides]
        mine, other = (rate * weight for rate, _, weight in rates)
        return mine / (mine + other), sum((1 - rate) / (rate * size) if rate else math.inf for rate, size, _ in rates)

    value = share(0)[0]
    adjusted = not all(outcomes)  # an empty cell has no logit, or no spread
    centre, logit_variance = share(intervals.Z**2 if adjusted else 0)
    method = "Mercaldo’s adjusted logit interval" if adjusted else "Mercaldo’s logit interval"
    around = intervals.normal(centre, logit_variance * (centre * (1 - centre)) ** 2, method, "logit")
    if around.low is None or around.high is None:
        return Estimate(value, reason=around.reason)
    return Estimate(value, min(around.low, value), max(around.high, value), method)
