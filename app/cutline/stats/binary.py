"""Figures for one class against the rest that are more than a plain proportion."""

import math
from dataclasses import replace

from cutline.stats import intervals
from cutline.stats.estimate import Estimate, undefined
from cutline.stats.matrix import Outcomes

NO_POSITIVES = "No case is actually positive."
NO_NEGATIVES = "No case is actually negative."


def f1(outcomes: Outcomes) -> Estimate:
    """F1 rises with TP / (TP + FN + FP), which is a proportion and so has an exact interval."""
    share = intervals.proportion(outcomes.tp, outcomes.total - outcomes.tn, "No case is positive or predicted so.")
    if share.low is None or share.high is None:
        return share
    value = 2 * outcomes.tp / (2 * outcomes.tp + outcomes.fn + outcomes.fp)
    low, high = (2 * bound / (1 + bound) for bound in (share.low, share.high))
    return Estimate(value, low, high, "Clopper–Pearson, through TP / (TP + FN + FP)")


def youden_j(outcomes: Outcomes) -> Estimate:
    """Sensitivity less the false positive rate: a difference of independent proportions."""
    if missing := missing_class(outcomes):
        return missing
    found, alarmed = outcomes.tp / outcomes.positives, outcomes.fp / outcomes.negatives
    found_low, found_high = intervals.wilson(outcomes.tp, outcomes.positives)
    alarmed_low, alarmed_high = intervals.wilson(outcomes.fp, outcomes.negatives)
    value = found - alarmed
    low = value - math.hypot(found - found_low, alarmed_high - alarmed)
    high = value + math.hypot(found_high - found, alarmed - alarmed_low)
    return Estimate(value, low, high, "Newcombe’s hybrid score interval")


def balanced_accuracy(outcomes: Outcomes) -> Estimate:
    j = youden_j(outcomes)
    if j.value is None or j.low is None or j.high is None:
        return j
    return replace(j, value=(1 + j.value) / 2, low=(1 + j.low) / 2, high=(1 + j.high) / 2)


def lr_positive(outcomes: Outcomes) -> Estimate:
    return _likelihood_ratio(outcomes, outcomes.tp, outcomes.fp, "There are no false positives to divide by.")


def lr_negative(outcomes: Outcomes) -> Estimate:
    return _likelihood_ratio(outcomes, outcomes.fn, outcomes.tn, "There are no true negatives to divide by.")


def diagnostic_odds_ratio(outcomes: Outcomes) -> Estimate:
    tp, fn, fp, tn = outcomes
    if not (fn and fp):
        return undefined("It needs both false negatives and false positives to divide by.")
    value = tp * tn / (fp * fn)
    return _on_log_scale(value, sum(1 / cell for cell in outcomes) if value else 0, "log interval (Woolf)")


def missing_class(outcomes: Outcomes) -> Estimate | None:
    if outcomes.positives and outcomes.negatives:
        return None
    return undefined(NO_NEGATIVES if outcomes.positives else NO_POSITIVES)


def _likelihood_ratio(outcomes: Outcomes, positives: int, negatives: int, if_infinite: str) -> Estimate:
    if missing := missing_class(outcomes):
        return missing
    if not negatives:
        return undefined(if_infinite)
    value = positives * outcomes.negatives / (negatives * outcomes.positives)
    spread = 1 / positives - 1 / outcomes.positives + 1 / negatives - 1 / outcomes.negatives if value else 0
    return _on_log_scale(value, spread, "log interval (Simel)")


def _on_log_scale(value: float, log_variance: float, method: str) -> Estimate:
    if not value:
        return Estimate(0.0, reason="A ratio of 0 has no interval on the log scale.")
    return intervals.normal(value, log_variance * value * value, method, "log")
