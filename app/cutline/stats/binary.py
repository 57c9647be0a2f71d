"""Figures for one class against the rest that are more than a plain proportion.

A matrix here has two classes, the positive one first.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cutline.stats import intervals
from cutline.stats.cases import Floats, Mask
from cutline.stats.estimate import Estimate, undefined
from cutline.stats.matrix import Matrix, WeightedOutcomes
from cutline.stats.shares import Share

NO_POSITIVES = "No case is actually positive."
NO_NEGATIVES = "No case is actually negative."
OUTCOMES = ("tp", "fn", "fp", "tn")
Formula = Callable[[Floats, Floats, Floats, Floats], Floats]  # a figure for many matrices at once

_TOO_FEW_TO_BOUND = "There are too few independent cases to put a limit on it."
_FEWEST_FOR_LOG = 5  # cases in every cell; with fewer, the log interval covers as little as 91%
_NUDGE = 1e-6
_MOST_GAIN = 4  # from errors in the two classes that cancel


def cells(*outcomes: str) -> Mask:
    return np.array([outcome in outcomes for outcome in OUTCOMES]).reshape(2, 2)


_FOUND, _POSITIVES = cells("tp"), cells("tp", "fn")
_ALARMED, _NEGATIVES = cells("fp"), cells("fp", "tn")


def rates(matrix: Matrix) -> tuple[Share, Share]:
    """The share called positive, of the positives and of the negatives."""
    return matrix.share(_FOUND, _POSITIVES), matrix.share(_ALARMED, _NEGATIVES)


def effective_outcomes(matrix: Matrix, formula: Formula) -> WeightedOutcomes:
    """Independent cases that would make a figure of sensitivity and specificity alone just as uncertain."""
    if matrix.is_simple:
        return WeightedOutcomes(*matrix.counts.ravel().tolist())
    found, alarmed = rates(matrix)
    outcomes = (found.part, found.whole - found.part, alarmed.part, alarmed.whole - alarmed.part)
    gain = _gain_from_shared_clusters(matrix, formula) if matrix.is_clustered and matrix.counts.all() else 1
    return WeightedOutcomes(*(gain * amount for amount in outcomes))


def _gain_from_shared_clusters(matrix: Matrix, formula: Formula) -> float:
    """A cluster with cases of both classes makes the two rates err together, which may add up or cancel."""
    assert matrix.spread is not None
    amounts = matrix.cells.ravel()
    ahead, behind = (formula(*(amounts[:, None] * (1 + sign * _NUDGE * np.eye(4)))) for sign in (1, -1))
    slopes = (ahead - behind) / amounts
    by_class = np.array([_POSITIVES.ravel(), _NEGATIVES.ravel()]) * slopes / (np.abs(slopes).max() or 1)
    covariance = by_class @ matrix.spread.products() @ by_class.T
    apart, together = float(covariance.trace()), float(covariance.sum())
    return min(apart / together, _MOST_GAIN) if apart > 0 and together > 0 else 1.0


def informedness(tp: Floats, fn: Floats, fp: Floats, tn: Floats) -> Floats:
    return tp / (tp + fn) - fp / (fp + tn)


def positive_ratio(tp: Floats, fn: Floats, fp: Floats, tn: Floats) -> Floats:
    return tp * (fp + tn) / (fp * (tp + fn))


def negative_ratio(tp: Floats, fn: Floats, fp: Floats, tn: Floats) -> Floats:
    return fn * (fp + tn) / (tn * (tp + fn))


def odds_ratio(tp: Floats, fn: Floats, fp: Floats, tn: Floats) -> Floats:
    return tp * tn / (fn * fp)


def f1(jaccard: Share) -> Estimate:
    """F1 rises with TP / (TP + FN + FP), which is a proportion and so has an exact interval."""
    share = jaccard.estimate("No case is positive or predicted so.")
    if share.value is None:
        return share
    found = share.mapped(lambda value: 2 * value / (1 + value))
    value = 2 * jaccard.part / (jaccard.part + jaccard.whole)
    return replace(found, value=value, method=f"{share.method}, through TP / (TP + FN + FP)")


def youden_j(outcomes: WeightedOutcomes, z: float = intervals.Z) -> Estimate:
    """Sensitivity less the false positive rate: a difference of independent proportions."""
    if missing := missing_class(outcomes):
        return missing
    found, alarmed = Share(outcomes.tp, outcomes.positives), Share(outcomes.fp, outcomes.negatives)
    return intervals.difference(found.wilson(z), alarmed.wilson(z), "Newcombe’s hybrid score interval")


def balanced_accuracy(outcomes: WeightedOutcomes) -> Estimate:
    return youden_j(outcomes).mapped(lambda j: (1 + j) / 2)


def lr_positive(outcomes: WeightedOutcomes) -> Estimate:
    return _likelihood_ratio(outcomes, outcomes.tp, outcomes.fp, "There are no false positives to divide by.")


def lr_negative(outcomes: WeightedOutcomes) -> Estimate:
    return _likelihood_ratio(outcomes, outcomes.fn, outcomes.tn, "There are no true negatives to divide by.")


def diagnostic_odds_ratio(outcomes: WeightedOutcomes) -> Estimate:
    tp, fn, fp, tn = outcomes
    if not (fn and fp):
        return undefined("It needs both false negatives and false positives to divide by.")
    if not (tp and tn):
        tp, fn, fp, tn = (cell + 0.5 for cell in outcomes)
        high = tp * tn / (fn * fp) * math.exp(intervals.Z * math.sqrt(1 / tp + 1 / fn + 1 / fp + 1 / tn))
        return Estimate(0.0, 0.0, high, "log interval (Woolf), with half a case added to each count")
    value = tp * tn / (fp * fn)
    return intervals.normal(value, sum(1 / cell for cell in outcomes) * value**2, "log interval (Woolf)", "log")


def missing_class(outcomes: WeightedOutcomes) -> Estimate | None:
    if outcomes.positives and outcomes.negatives:
        return None
    return undefined(NO_NEGATIVES if outcomes.positives else NO_POSITIVES)


def likelihood_ratio(positives: Share, negatives: Share, if_infinite: str) -> Estimate:
    """How many times likelier a result is among positives than among negatives."""
    if not negatives.part:
        return undefined(if_infinite)
    found = ratio_of(positives, negatives)
    return Estimate(found.value, reason=_TOO_FEW_TO_BOUND) if found.high == math.inf else found


def ratio_of(first: Share, second: Share) -> Estimate:
    """Of independent shares, not both 0. The value and upper limit may be infinite."""
    (a, m), (b, n) = first, second
    value = a * n / (b * m) if b else math.inf
    if min(a, m - a, b, n - b) >= _FEWEST_FOR_LOG:
        return intervals.normal(value, (1 / a - 1 / m + 1 / b - 1 / n) * value**2, "log interval (Simel)", "log")
    mine, theirs = first.estimate(), second.estimate()
    inverse = _lowest_ratio(theirs, mine)
    low, high = _lowest_ratio(mine, theirs), 1 / inverse if inverse else math.inf
    return Estimate(value, low, high, "Donner and Zou’s ratio of Clopper–Pearson intervals")


def _lowest_ratio(first: Estimate, second: Estimate) -> float:
    top, bottom, low, high = first.value or 0, second.value or 0, first.low or 0, second.high or 0
    top_term, bottom_term = low * (2 * top - low), high * (2 * bottom - high)
    divisor = top * bottom + math.sqrt(max((top * bottom) ** 2 - top_term * bottom_term, 0))
    return top_term / divisor if divisor else 0.0


def _likelihood_ratio(outcomes: WeightedOutcomes, positives: float, negatives: float, if_infinite: str) -> Estimate:
    shares = Share(positives, outcomes.positives), Share(negatives, outcomes.negatives)
    return missing_class(outcomes) or likelihood_ratio(*shares, if_infinite)
