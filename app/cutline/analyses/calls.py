"""The class that each case gets."""

import numpy as np

from cutline.data.dataset import Model
from cutline.stats.cases import Codes
from cutline.study.evaluation import Evaluation


def calls(evaluation: Evaluation) -> tuple[Codes, Codes]:
    """Each case's actual and predicted class, as places in the file's matrix."""
    truth, model, matrix = evaluation.own.truth, evaluation.model, evaluation.file_matrix
    assert model is not None and matrix is not None

    def compute() -> tuple[Codes, Codes]:
        places = class_places(evaluation, matrix.classes)
        return places[truth], _predicted(evaluation, model, evaluation.threshold, places)

    size = len(truth) if model.class_scores is None else model.class_scores.size
    return evaluation.remembered("calls", evaluation.decision, compute, size // 8, keep=1)


def predicted_by(evaluation: Evaluation, model: Model, threshold: float | None) -> Codes:
    """For other cases than the study's, whose scores `model` holds."""
    assert evaluation.file_matrix is not None
    return _predicted(evaluation, model, threshold, class_places(evaluation, evaluation.file_matrix.classes))


def class_places(evaluation: Evaluation, classes: tuple[str, ...]) -> Codes:
    """Where each of the data's classes is in the matrix, which may lump all but one of them together."""
    if len(classes) == len(evaluation.data_classes):
        places = [classes.index(name) for name in evaluation.data_classes]
    else:
        own = classes.index(evaluation.cut_class)
        places = [own if name == evaluation.cut_class else 1 - own for name in evaluation.data_classes]
    return np.array(places, np.min_scalar_type(-len(classes) - 1))  # with room to count the classes


def _predicted(evaluation: Evaluation, model: Model, threshold: float | None, places: Codes) -> Codes:
    if threshold is not None and model.score is not None:
        high = places[model.points_to]
        return np.asarray(np.where(model.score >= threshold, high, 1 - high))
    if threshold is None and model.predicted is not None:
        return places.take(model.predicted)
    assert model.class_scores is not None
    scores = model.class_scores
    if threshold is not None:
        cut = evaluation.data_classes.index(evaluation.cut_class)
        scores = scores.copy()
        scores[:, cut] = np.where(scores[:, cut] >= threshold, np.inf, -np.inf)
    return np.asarray(places[scores.argmax(axis=1)])
