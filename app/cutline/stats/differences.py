"""Whether two models really differ, and whether one beats chance."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cutline.stats import binary, class_averages, groups, intervals
from cutline.stats.areas import NEEDS_BOTH
from cutline.stats.cases import PLAIN, Cases, Floats, Mask
from cutline.stats.estimate import Estimate, undefined
from cutline.stats.matrix import Matrix
from cutline.stats.scores import RowInfluence, Scores
from cutline.stats.shares import Share, effective_size

_TOO_FEW = "The test needs at least two cases of each class."
_NO_SUCH_CASES = "There are no such cases."
_ROUNDING = 1e-12
_MOST_EXACT = 10_000  # the variance of a count beyond which its normal approximation is as good
_TAIL_TERMS = 2_000  # twenty standard deviations of such a count


class Difference(NamedTuple):
    """The first less the second."""

    estimate: Estimate
    test: str
    p: float | None = None
    z: float | None = None


def paired_auc(first: Scores, first_index: int | None, second: Scores, second_index: int | None) -> Difference:
    """On the same rows. An index is a class against the rest; None is the average over classes."""
    test = "DeLong, paired" if first.cases.clusters is None else "Obuchowski, paired"
    mine, theirs = _influence(first, first_index), _influence(second, second_index)
    if mine is None or theirs is None:
        return Difference(undefined(NEEDS_BOTH), test)
    value, gaps = mine.value - theirs.value, mine.rows - theirs.rows
    is_level = np.abs(gaps).max() <= _ROUNDING * np.abs(mine.rows).max()
    if is_level and abs(value) <= _ROUNDING:
        return Difference(Estimate(0.0, reason="Both models put the cases in the same order."), test, 1.0, 0.0)
    if first_index is not None and first.cases.count_by(first.truth == first_index, 2).min() < 2:
        return Difference(Estimate(value, reason=_TOO_FEW), test)
    return _tested(value, 0 if is_level else first.cases.variance(gaps), mine.freedom, test)


def unpaired_auc(first: Scores, first_index: int | None, second: Scores, second_index: int | None) -> Difference:
    """On different cases, with Welch's degrees of freedom, as pROC has it."""
    test = "DeLong, unpaired"
    mine, theirs = _auc_alone(first, first_index), _auc_alone(second, second_index)
    if mine is None or theirs is None:
        return Difference(undefined(NEEDS_BOTH), test)
    value, variance = mine.value - theirs.value, mine.variance + theirs.variance
    if not variance > 0:
        return Difference(Estimate(value, reason=_TOO_FEW if math.isnan(variance) else intervals.NO_SPREAD), test)
    return _tested(value, variance, variance**2 / sum(each.variance**2 / each.freedom for each in (mine, theirs)), test)


class _Figure(NamedTuple):
    value: float
    variance: float
    freedom: float


def _auc_alone(scores: Scores, index: int | None) -> _Figure | None:
    freedom = intervals.freedom_of(scores.cases.real_total(len(scores)))
    if index is not None:
        auc = scores.areas(index).auc
        return None if auc is None else _Figure(auc.value, auc.variance, min(freedom, auc.freedom))
    found = _influence(scores, None)
    if found is None:
        return None
    return _Figure(found.value, scores.cases.variance(found.rows), min(freedom, found.freedom))


def _influence(scores: Scores, index: int | None) -> RowInfluence | None:
    def compute() -> RowInfluence | None:
        if index is not None:
            return scores.influence(index)
        has_two = len(class_averages.classes_present(scores)) > 1
        return class_averages.summed_influence(scores, "roc_auc") if has_two else None

    return scores.memo.get("influence", index, compute, 2 * (scores.values.size if index is None else len(scores)), 1)


def _tested(value: float, variance: float, freedom: float, test: str) -> Difference:
    estimate = intervals.normal(value, variance, test.partition(",")[0], bounds=(-1, 1), z=intervals.critical(freedom))
    if estimate.low is None:
        return Difference(estimate, test)
    z = value / math.sqrt(variance)
    return Difference(estimate, test, intervals.two_sided_p(z, freedom), z)


def paired_shares(first: Mask, second: Mask, cases: Cases = PLAIN) -> Difference:
    """Of the same cases, the shares that two models get right."""
    table = Matrix.tally(("wrong", "right"), first.astype(np.int8), second.astype(np.int8), cases)
    only_first, only_second, total = table.cells[1, 0].item(), table.cells[0, 1].item(), table.weighted_total
    if table.is_simple or not total:
        return mcnemar(only_first, only_second, total)
    changed, lead = (only_first + only_second) / total, (only_first - only_second) / total
    variance = table.variance(lambda rows, columns: rows * 1.0 - columns)
    size = effective_size(variance, changed - lead * lead, table.even_units(), changed, table.is_uneven)
    found = mcnemar(only_first / total * size, only_second / total * size, size)
    return found._replace(test="McNemar, on the effective number of cases")


def mcnemar(only_first: float, only_second: float, cases: float) -> Difference:
    """For the same independent cases, from how many only one of the two gets right. The test is exact."""
    test = "McNemar, exact"
    if not cases:
        return Difference(undefined(_NO_SUCH_CASES), test)
    fewer, more = sorted((only_first, only_second))
    p = min(1.0, 2 * intervals.binomial_tail(more, fewer, 0.5))
    a, b = (only_first + 1) / (cases + 2), (only_second + 1) / (cases + 2)
    around = intervals.normal(a - b, (a + b - (a - b) ** 2) / (cases + 2), "Bonett–Price", bounds=(-1, 1))
    return Difference(replace(around, value=(only_first - only_second) / cases), test, p)


def two_shares(first: Share, second: Share) -> Difference:
    """For different cases."""
    test, shares = "Chi-squared", (first, second)
    if not all(share.whole for share in shares):
        return Difference(undefined(_NO_SUCH_CASES), test)
    estimate = intervals.difference(first.wilson(), second.wilson(), "Newcombe’s hybrid score interval")
    return Difference(estimate, test, groups.shares_differ(shares))


def beats_chance(matrix: Matrix, positive: str) -> float:
    """The p-value that this class is flagged more often than the rest only by luck.

    It is Fisher's exact test, with its one tail doubled so that it is read against 0.05 like any other.
    """
    outcomes = binary.effective_outcomes(matrix.against_rest(positive), binary.informedness)
    tp, fn, fp, tn = map(float, outcomes)
    if tp * tn <= fn * fp:
        return 1.0
    total, flagged = outcomes.total, tp + fp
    variance = flagged * (fn + tn) * (tp + fn) * (fp + tn) / (total * total * max(total - 1, 1))
    if variance > _MOST_EXACT:
        return intervals.two_sided_p(max(tp - flagged * (tp + fn) / total - 0.5, 0) / math.sqrt(variance))
    return min(1.0, 2 * _hypergeometric_tail(tp, fn, fp, tn))


def _hypergeometric_tail(tp: float, fn: float, fp: float, tn: float) -> float:
    """The chance of this table or a more extreme one with the same totals. Effective counts need not be whole."""

    def relative(agree: tuple[float, float], differ: tuple[float, float]) -> Floats:
        """The log of each further table's chance, as a multiple of this one's."""
        moved = np.arange(min(math.ceil(min(differ)), 2 * _TAIL_TERMS))
        ratios = (differ[0] - moved) * (differ[1] - moved) / ((agree[0] + moved + 1) * (agree[1] + moved + 1))
        return np.cumsum(np.log(ratios))

    tail = np.logaddexp.reduce(np.append(0, relative((tp, tn), (fn, fp))))
    return float(np.exp(tail - np.logaddexp.reduce(np.append(tail, relative((fn, fp), (tp, tn))))))


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Adjusted for making all these tests; one that could not be made does not count."""
    made = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p, index) in enumerate(made):
        adjusted[index] = highest = min(1.0, max(highest, p * (len(made) - rank)))
    return adjusted
