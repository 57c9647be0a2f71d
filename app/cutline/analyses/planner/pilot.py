"""The open study as a pilot for the next one. Its weights shape the figures; its clusters give the design effect."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cutline.analyses.calls import calls
from cutline.stats import sample_size
from cutline.stats.cases import Cases, Floats
from cutline.stats.scores import Scores
from cutline.study.evaluation import Evaluation
from cutline.study.model_cases import own_cases_of

_DIGITS = 3  # figures are rounded as the protocol's sentence gives them, so that a reader gets the same size


class PairedPilot(NamedTuple):
    other: str
    other_auc: float
    correlation: float
    excess: tuple[float, float]  # each AUC's variance, as a multiple of what Obuchowski's formula gives
    design_effect: float


def from_study(evaluation: Evaluation, aim: str) -> dict[str, float]:
    """By the keys of the assumptions."""
    found = {"prevalence": evaluation.estimate("prevalence").value}
    if aim == "sens-spec":
        found |= {key: evaluation.quotable(key).value for key in ("sensitivity", "specificity")}
    elif evaluation.has_curve:
        found["auc"] = evaluation.curve_estimate("roc_auc").value
    pair = paired_pilot(evaluation) if aim == "two-aucs" else None
    if pair is not None:
        found |= {"other-auc": pair.other_auc, "correlation": pair.correlation}
    if evaluation.predictions is not None and evaluation.own.cases.clusters is not None:
        found["design-effect"] = pair.design_effect if pair else _design_effect_of(evaluation, aim)
    return {key: _rounded(value) for key, value in found.items() if value is not None}


def _rounded(value: float) -> float:
    """A rare class keeps its digits, on whichever side it is."""
    return round(1 - float(f"{1 - value:.{_DIGITS}g}"), 12) if 0.999 < value < 1 else float(f"{value:.{_DIGITS}g}")


def paired_pilot(evaluation: Evaluation) -> PairedPilot | None:
    """The model on show and the first other one with scores, on the cases that they share."""
    predictions = evaluation.predictions
    other = next((each for each in evaluation.models if each is not evaluation and each.has_curve), None)
    if predictions is None or other is None or not evaluation.has_curve or len(evaluation.data_classes) != 2:
        return None

    def compute() -> PairedPilot | None:
        shared, index = predictions.shared_by(evaluation.index, other.index), evaluation.positive_index
        truth, _, cases = own_cases_of(shared, shared.models[0])
        scores = [
            Scores(truth, each.score, 2, each.points_to, cases=cases)
            for each in shared.models
            if each.score is not None
        ]
        first, second = (each.influence(index) for each in scores)
        if first is None or second is None or not (0 < first.value < 1 and 0 < second.value < 1):
            return None
        negatives, positives = cases.weigh_by(truth == index, 2)
        rows = np.array([first.rows, second.rows])
        covariances = positives * cases.weighted(rows) @ rows.T  # as they would be in a simple random sample
        variances = covariances.diagonal()
        if not variances.all():
            return None
        excess = variances / [sample_size.auc_variance(each.value, negatives / positives) for each in (first, second)]
        correlation = float(covariances[0, 1] / np.sqrt(variances.prod()))
        effect = _design_effect(first.rows - second.rows, cases)
        return PairedPilot(other.name, second.value, correlation, (float(excess[0]), float(excess[1])), effect)

    return evaluation.remembered("paired pilot", (other.identity, other.name), compute, 4 * len(predictions))


def _design_effect_of(evaluation: Evaluation, aim: str) -> float:
    """For sensitivity and specificity, the larger of the two."""
    matrix, scores = evaluation.file_matrix, evaluation.scores
    if aim != "sens-spec" and scores is not None and evaluation.has_curve:

        def compute() -> float:
            found = scores.influence(evaluation.positive_index)
            return 1.0 if found is None else _design_effect(found.rows, scores.cases)

        return evaluation.remembered("design effect of the AUC", None, compute, 2 * len(scores))
    if matrix is None or evaluation.is_what_if:
        return 1.0

    def of_shares() -> float:
        (actual, predicted), effects = calls(evaluation), [1.0]
        for code in np.unique(actual):
            cases, is_right = evaluation.own.cases.take(actual == code), predicted[actual == code] == code
            effects.append(_design_effect(is_right - cases.average(is_right), cases))
        return max(effects)

    return evaluation.remembered("design effect of shares", evaluation.decision, of_shares, len(evaluation.own.truth))


def _design_effect(influence: Floats, cases: Cases) -> float:
    """How many times as large the clusters make a figure's variance."""
    alone = replace(cases, clusters=None).variance(influence)
    return cases.variance(influence) / alone if alone else 1.0
