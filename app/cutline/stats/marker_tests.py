"""Whether a marker tells two classes apart at all, and whether further markers add to it."""

import math
from typing import NamedTuple

import numpy as np

from cutline.stats import influence, intervals
from cutline.stats.cases import Cases, Floats, Mask, sum_of_products
from cutline.stats.sweep import Sweep

_NEVER_CERTAIN = 1e-15
_REPEATS = 1e-9  # of a marker's spread; with less left over, it only repeats the others


class Tested(NamedTuple):
    test: str
    p: float | None


def against_chance(sweep: Sweep) -> Tested:
    """That the AUC is one half: the two classes' mean ranks differ only by luck."""
    sides = sweep.sides
    ranks = [_share_above(sweep, side.scores) for side in sides]
    means = [side.cases.average(own) for side, own in zip(sides, ranks, strict=True)]
    if sweep.is_simple:
        test = "Mann–Whitney"
        squares = sum(
            sum_of_products(side.cases.weighted(own - 0.5), own - 0.5) for side, own in zip(sides, ranks, strict=True)
        )
        variance = squares / (sweep.total - 1) * sum(1 / side.total for side in sides)
    else:
        test = "Lumley and Scott’s rank test"
        pulls = influence.Pulls(0, influence.Runs(ranks[0] - means[0]), influence.Runs(means[1] - ranks[1]))
        variance = pulls.variance(sweep)
    if variance <= _NEVER_CERTAIN**2 or (not sweep.is_simple and min(side.even_units for side in sides) < 2):
        return Tested(test, None)
    return Tested(test, intervals.two_sided_p((means[0] - means[1]) / math.sqrt(variance), influence.freedom(sweep)))


def _share_above(sweep: Sweep, scores: Floats) -> Floats:
    """Of all the cases, with ties counted as half: a rank, from 0 to 1."""
    above = sum(side.above(scores, inclusive) for side in sweep.sides for inclusive in (True, False))
    return np.asarray(above / (2 * sweep.total))


def added_value(is_positive: Mask, markers: Floats, alone: Floats, together: Floats, cases: Cases) -> Tested:
    """That the markers after the first add nothing to its logistic regression.

    `markers` is rows x markers, and `alone` and `together` are the two fits' probabilities. DeLong's test will not do:
    it does not hold where one model contains the other (Demler, Pencina and D'Agostino 2012).
    """
    test = "likelihood ratio test" if cases.is_simple else "score test with a sandwich variance"
    news = _what_is_new(markers, cases.weighted(alone * (1 - alone)))
    freedom = news.shape[1]
    if not freedom:
        return Tested(test, None)
    if cases.is_simple:
        statistic = 2 * (_log_likelihood(is_positive, together, cases) - _log_likelihood(is_positive, alone, cases))
    else:
        pulls = news.T * (is_positive - alone)
        total, terms = cases.weighted(pulls).sum(axis=1), np.array([cases.unit_terms(each) for each in pulls])
        statistic = float(total @ np.linalg.pinv(terms @ terms.T) @ total)
    return Tested(test, intervals.chi_squared_p(max(statistic, 0), freedom))


def _what_is_new(markers: Floats, weights: Floats) -> Floats:
    """Independent columns for what the first marker and the intercept do not predict of the others."""
    spreads = markers.std(axis=0)
    scaled = (markers - markers.mean(axis=0)) / np.where(spreads > 0, spreads, 1)
    known, others = np.column_stack([np.ones(len(scaled)), scaled[:, 0]]), scaled[:, 1:]
    left = others - known @ np.linalg.pinv((known.T * weights) @ known) @ ((known.T * weights) @ others)
    sizes, directions = np.linalg.eigh(left.T @ left / len(left))
    return np.asarray(left @ directions[:, sizes > _REPEATS])


def _log_likelihood(is_positive: Mask, chances: Floats, cases: Cases) -> float:
    given = np.where(is_positive, chances, 1 - chances)
    return float(cases.weighted(np.log(np.maximum(given, _NEVER_CERTAIN))).sum())
