"""The first things to read: the answer in counts, and what each curve's area means."""

from cutline.charts.curves import Kind
from cutline.study.evaluation import Evaluation
from cutline.study.summary import NO_CASES
from cutline.text.formats import count, counted, percent, quoted


def headline(evaluation: Evaluation) -> str:
    """Of several classes, all of them first, and then the one in focus against the rest."""
    matrix = evaluation.matrix
    if not matrix.total:
        return NO_CASES
    if evaluation.is_binary:
        return _found(evaluation)
    gets = "Would get" if evaluation.is_what_if else "Gets"
    right = f"{count(matrix.correct)} of {count(matrix.total)} right"
    if matrix.weighted is not None:
        right = f"{percent(matrix.weighted.trace() / matrix.weighted_total, 0)} right, weighted"
    return f"{gets} {right}. {_found(evaluation)}"


def _found(evaluation: Evaluation) -> str:
    """In real cases. Under weights in shares, since "9 of 10" would contradict the sensitivity beside it."""
    outcomes, name = evaluation.matrix.outcomes(evaluation.positive), quoted(evaluation.positive, 20)
    alarms = counted(outcomes.fp, "false alarm") if outcomes.fp else "no false alarm"
    if not outcomes.positives:
        return f"No case is actually {name}, and it raises {alarms}."
    start = "Here it finds" if evaluation.is_flattered else "Finds"
    if evaluation.is_what_if:
        start = "Would find"
    misses, raises = ("miss", "raise") if evaluation.is_what_if else ("misses", "raises")
    weighted = evaluation.matrix.weighted_outcomes(evaluation.positive)
    if evaluation.matrix.weighted is not None and weighted.positives and weighted.negatives:
        share, alarmed = percent(weighted.tp / weighted.positives, 0), percent(weighted.fp / weighted.negatives, 0)
        return f"{start} {share} of the {name} cases, and {raises} a false alarm on {alarmed} of the rest (weighted)."
    missed = count(outcomes.fn) if outcomes.fn else "none"
    found = (
        f"{count(outcomes.tp)} of {count(outcomes.positives)} {name} {'case' if outcomes.positives == 1 else 'cases'}"
    )
    return f"{start} {found}, {misses} {missed}, and {raises} {alarms}."


def area_meaning(evaluation: Evaluation, kind: Kind) -> str:
    """Empty without a curve."""
    if not evaluation.has_curve or evaluation.sweep is None:
        return ""
    area = evaluation.curve_estimate("roc_auc" if kind == "roc" else "average_precision").value
    if area is None:
        return ""
    if kind == "roc":
        name = quoted(evaluation.positive, 20)
        return f"It ranks a {name} case ahead of one of the rest {percent(area, 0)} of the time. Guessing: 50%."
    sweep = evaluation.sweep
    real_share = sweep.positive_total / (sweep.positive_total + sweep.negative_total)
    share = evaluation.prevalence_of(evaluation.positive) or real_share
    return f"Averaged along the curve, {percent(area, 0)} of flagged cases are right. Guessing: {percent(share, 0)}."
