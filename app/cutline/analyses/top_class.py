"""With several classes: how sure a model is of the class that it predicts, and whether it is right."""

from typing import NamedTuple

import numpy as np

from cutline.analyses.calls import calls, class_places
from cutline.data.dataset import Model
from cutline.stats.cases import Cases, Codes, Floats
from cutline.stats.sweep import Sweep
from cutline.study.evaluation import Evaluation
from cutline.text.problems import Problem


class TopClass(NamedTuple):
    sweep: Sweep  # of the confidence, with the right predictions as positive
    unsure: Cases  # those without a confidence or an answer, which no sweep holds
    unsure_rows: int

    @property
    def total(self) -> float:
        return self.sweep.total + self.unsure.weighted_total(self.unsure_rows)

    @property
    def real_total(self) -> int:
        return len(self.sweep) + self.unsure.real_total(self.unsure_rows)


def has_confidence(evaluation: Evaluation) -> bool:
    model = evaluation.model
    return model is not None and (model.confidence is not None or model.class_scores is not None)


def confidence_in(evaluation: Evaluation, model: Model, predicted: Codes) -> Floats:
    """Of each case's predicted class, given as its place in the matrix. NaN where it has none."""
    if model.confidence is not None:
        return model.confidence
    assert model.class_scores is not None
    columns = np.argsort(class_places(evaluation, evaluation.matrix.classes))
    return model.class_scores[np.arange(len(predicted)), columns[predicted]]


def top_class(evaluation: Evaluation) -> TopClass:
    model, predictions = evaluation.model, evaluation.predictions
    if model is None or predictions is None or not has_confidence(evaluation):
        raise Problem("This needs three or more classes, with a confidence or a score for each class.")

    def compute() -> TopClass:
        (actual, predicted), cases = calls(evaluation), evaluation.own.cases
        confidence = confidence_in(evaluation, model, predicted)
        is_right, is_known = actual == predicted, ~np.isnan(confidence)
        if not is_known.any():
            raise Problem("None of these cases has a confidence.")
        declined = np.empty(0, np.intp) if model.unanswered is None else model.unanswered
        sweep = Sweep.of(confidence[is_known], is_right[is_known], cases=cases.take(is_known))
        unsure = cases.take(~is_known).joined(predictions.cases.take(declined))
        return TopClass(sweep, unsure, int(np.count_nonzero(~is_known)) + len(declined))

    assert evaluation.memo is not None
    return evaluation.memo.get("top class", evaluation.decision, compute, 2 * len(evaluation.own.truth), keep=2)
