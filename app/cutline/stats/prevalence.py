"""What the figures would be if another share of cases were positive. Uncertainty stays that of the real counts."""

import math
from dataclasses import replace
from typing import TypeVar

from cutline.stats import binary
from cutline.stats.cases import Amounts
from cutline.stats.estimate import Estimate, undefined
from cutline.stats.matrix import Matrix
from cutline.stats.shares import Share

_Amount = TypeVar("_Amount", float, Amounts)


def reweighted(
    tp: _Amount, fn: _Amount, fp: _Amount, tn: _Amount, prevalence: float | None
) -> tuple[_Amount, _Amount, _Amount, _Amount]:
    """The counts, single or arrays, scaled within each class to this prevalence and the same total."""
    if prevalence is None:
        return tp, fn, fp, tn
    total = tp + fn + fp + tn
    positive, negative = prevalence * total / (tp + fn), (1 - prevalence) * total / (fp + tn)
    return tp * positive, fn * positive, fp * negative, tn * negative


def predictive_value(matrix: Matrix, prevalence: float, called_positive: bool, right: bool) -> Estimate:
    """The share of positive, or negative, calls that are right, or wrong. With enough cases it is Mercaldo's."""
    outcomes = binary.effective_outcomes(matrix, binary.positive_ratio if called_positive else binary.negative_ratio)
    if missing := binary.missing_class(outcomes):
        return missing
    tp, fn, fp, tn = outcomes
    positives, negatives = (tp, fp) if called_positive else (fn, tn)
    if not positives + negatives:
        return undefined(f"No case is predicted {'positive' if called_positive else 'negative'}.")
    mine, other = Share(positives, outcomes.positives), Share(negatives, outcomes.negatives)
    odds = prevalence / (1 - prevalence)
    if called_positive != right:
        mine, other, odds = other, mine, 1 / odds

    def after(ratio: float) -> float:
        return 1.0 if math.isinf(ratio) else odds * ratio / (1 + odds * ratio)

    found = binary.ratio_of(mine, other).mapped(after)
    return replace(found, method=f"{found.method}, through the likelihood ratio")
