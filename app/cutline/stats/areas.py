"""The areas under the ROC and precision-recall curves, with their intervals."""

import math
from dataclasses import dataclass, replace

import numpy as np

from cutline.stats import influence, intervals
from cutline.stats.cases import Floats, Mask, sum_of_products
from cutline.stats.estimate import Estimate, undefined
from cutline.stats.influence import Corners, Pulls, steps
from cutline.stats.shares import AS_SHARE, effective_share, effective_size
from cutline.stats.sweep import Sweep
from cutline.work.memo import once
from cutline.work.parallel import each

NEEDS_BOTH = "A curve needs cases of both classes."
# The positives that the real negatives would come with. In simulations, intervals on fewer covered 70 to 87%.
_FEWEST_MATCHED = 40
_BLOCK = 1 << 15  # positives handled at a time, so that the working arrays stay in the cache
_ROUNDING = 1e-15
_SCORE_STEPS = 8  # each gains at least a digit of Newcombe's limits


@dataclass(frozen=True)
class Auc:
    """The area under an ROC curve, with all that its intervals and tests need. Pairs are positives, negatives."""

    value: float
    variance: float  # NaN with fewer than two cases in a class
    spreads: tuple[float, float]  # the variance of DeLong's placements
    sizes: tuple[float, float]  # the effective cases
    units: float  # the clusters, or units of even weight, that the positives are worth
    freedom: float = math.inf
    method: str = "outer limits of Newcombe’s score interval and DeLong’s on the logit scale"

    def estimate(self, z: float = intervals.Z) -> Estimate:
        """Either interval alone covers under 90% in some small studies."""
        low, high = self._score_limit(0, z), self._score_limit(1, z)
        stretch = intervals.critical(self.freedom) / intervals.Z
        logit = intervals.normal(self.value, self.variance, "", "logit", z=z * stretch)
        if logit.low is not None and logit.high is not None:
            low, high = min(low, logit.low), max(high, logit.high)
        return Estimate(self.value, low, high, self.method)

    def delong(self) -> Estimate:
        """The plain interval that pROC and MedCalc print."""
        if math.isnan(self.variance):
            return Estimate(self.value, reason="This interval needs at least two cases of each class.")
        return intervals.normal(self.value, self.variance, "DeLong", bounds=(0, 1))

    def _score_limit(self, end: int, z: float) -> float:
        """Newcombe's (2006) method 5 is Wilson's interval, on a number of cases that depends a little on the limit."""
        m, n = self.sizes
        limit = self.value
        for _ in range(_SCORE_STEPS):
            shared = (1 - limit) / (2 - limit) + limit / (1 + limit)
            size = m * n / (1 + max((m + n) / 2 - 1, 0) * shared)
            limit = intervals.wilson(self.value * size, size, z)[end]
        return max(limit, self.value) if end else min(limit, self.value)


@dataclass(frozen=True)
class Areas:
    auc: Auc | None  # None without both classes
    average_precision: Estimate

    @once
    def roc_auc(self) -> Estimate:
        return undefined(NEEDS_BOTH) if self.auc is None else self.auc.estimate()


def areas(sweep: Sweep) -> Areas:
    if not sweep.has_both_classes:
        return Areas(None, undefined(NEEDS_BOTH))
    if sweep.positive_cases.is_plain:
        return _plain_areas(sweep)
    corners = Corners.of(sweep)
    auc = _auc(sweep, influence.placements(sweep, corners))
    average = _average_precision(sweep, influence.precision_pulls(sweep, corners))
    return Areas(auc, average)


def _auc(sweep: Sweep, pulls: Pulls) -> Auc:
    first, second = (side.even_units for side in sweep.sides)
    variance = pulls.variance(sweep)
    variance = variance if variance > _ROUNDING**2 else 0.0
    known = variance if min(first, second) > 1 else math.nan
    auc = Auc(pulls.value, known, pulls.spreads(sweep), (first, second), first)
    if sweep.is_simple:
        return auc
    freedom = influence.freedom(sweep)
    gain = (
        _worth_of_a_unit(sweep, pulls.value, variance, auc.spreads) * (intervals.Z / intervals.critical(freedom)) ** 2
    )
    method = f"{auc.method}, with Obuchowski’s variance" if sweep.is_clustered else f"{auc.method}, weighted"
    return replace(auc, sizes=(first * gain, second * gain), freedom=freedom, method=method)


def _worth_of_a_unit(sweep: Sweep, value: float, variance: float, spreads: tuple[float, float]) -> float:
    """How many independent cases each cluster, or each unit of even weight, is worth to an area."""
    units = [side.even_units for side in sweep.sides]
    if_one_case = sum(spread / intervals.freedom_of(size) for spread, size in zip(spreads, units, strict=True))
    fewest = min(units)
    return effective_size(variance, if_one_case * fewest, fewest, min(value, 1 - value), uneven=False) / fewest


def _average_precision(sweep: Sweep, pulls: Pulls) -> Estimate:
    size = sweep.sides[0].even_units
    if sweep.is_simple:
        return _as_share_of_positives(pulls.value, size)
    variance = pulls.variance(sweep)
    size *= _worth_of_a_unit(sweep, pulls.value, variance, pulls.spreads(sweep))
    if variance and 0 < pulls.value < 1:  # heavy negatives can make it less sure than its positives suggest
        size = min(size, pulls.value * (1 - pulls.value) / variance)
    size *= (intervals.Z / intervals.critical(influence.freedom(sweep))) ** 2
    found = _as_share_of_positives(pulls.value, size)
    return replace(found, method=f"{found.method}, on the effective number of cases")


def _as_share_of_positives(average: float, positives: float) -> Estimate:
    if average == 1:
        return intervals.proportion(positives, positives)
    variance = average * (1 - average) / positives
    return intervals.normal(average, variance, "logit interval (Boyd, Eng and Page)", "logit")


def _plain_areas(sweep: Sweep) -> Areas:
    """The same figures as from the pulls, several times as fast and in no more memory than a block."""
    m, n = len(sweep.positives), len(sweep.negatives)
    edges = [*np.unique(sweep.positives.searchsorted(sweep.positives[::_BLOCK])).tolist(), m]
    sums = each(lambda index: _block_sums(sweep, edges[index], edges[index + 1]), range(len(edges) - 1), m)
    wins, precision, positive_squares, negative_squares = (sum(part) for part in zip(*sums, strict=True))
    auc = wins / (2 * m * n)
    first, second = (
        spread if spread > _ROUNDING else 0.0
        for spread in (positive_squares / m - auc * auc, negative_squares / n - auc * auc)
    )
    variance = first / (m - 1) + second / (n - 1) if min(m, n) > 1 else math.nan
    return Areas(Auc(auc, variance, (first, second), (m, n), m), _as_share_of_positives(min(precision / m, 1.0), m))


def plain_auc(score: Floats, is_positive: Mask) -> float:
    """Only the value, for the thousands of small splits of a cross-validation. NaN without both classes."""
    positives, negatives = np.sort(score[is_positive]), np.sort(score[~is_positive])
    pairs = len(positives) * len(negatives)
    twice_won = negatives.searchsorted(positives) + negatives.searchsorted(positives, "right")
    return int(twice_won.sum()) / (2 * pairs) if pairs else math.nan


def _block_sums(sweep: Sweep, start: int, stop: int) -> tuple[int, float, float, float]:
    """Twice the pairs won, the sum of precisions, and each class's sum of squared DeLong placements."""
    m, n = len(sweep.positives), len(sweep.negatives)
    tied, tp, below, through = steps(sweep, start, stop)
    beaten = below + through
    wins = tied * beaten
    previous = sweep.negatives.searchsorted(sweep.positives[start - 1], "right") if start else 0
    between = below - np.append(previous, through[:-1])  # negatives with exactly `tp` positives above them
    found, half_found = tp.astype(np.float64), tp - tied / 2
    negative_squares = sum_of_products(between * found, found)
    negative_squares += sum_of_products((through - below) * half_found, half_found)
    return (
        int(wins.sum()),
        float((tied * found / (found + (n - below))).sum()),
        sum_of_products(wins.astype(np.float64), beaten.astype(np.float64)) / (2 * n) ** 2,
        negative_squares / m**2,
    )


def average_precision_at(sweep: Sweep, prevalence: float) -> Estimate:
    """Average precision if this share were positive, with the uncertainty of the real cases of each class."""
    if not sweep.has_both_classes:
        return undefined(NEEDS_BOTH)
    pulls = influence.precision_pulls(sweep, Corners.of(sweep), prevalence)
    m, n = (side.even_units for side in sweep.sides)
    if n * prevalence / (1 - prevalence) < min(m, _FEWEST_MATCHED):
        reason = "So low a prevalence needs more negative cases: this tends to be too high, and has no interval."
        return Estimate(pulls.value, reason=reason)
    share = effective_share(pulls.value, pulls.variance(sweep), m, math.isfinite(influence.freedom(sweep)))
    return replace(share.estimate(), value=pulls.value, method=f"jackknife within each class, {AS_SHARE}")
