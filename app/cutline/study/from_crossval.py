"""A cross-validation as a Study, and the figures that the main window takes from it so that the two agree."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from cutline.crossval.predictions import dataset_of
from cutline.crossval.results.outcome import ModelOutcome
from cutline.crossval.results.result import CrossValidation
from cutline.stats.cases import Floats
from cutline.stats.differences import Difference
from cutline.stats.estimate import Estimate
from cutline.stats.sweep import shortest_between
from cutline.study.study import Cutoff, Study

_shown_cutoffs: WeakKeyDictionary[ModelOutcome, float] = WeakKeyDictionary()  # asked for on every frame of a drag
_CORRECTED_TEST = "Nadeau and Bengio’s corrected t, over the splits"


def study_of(crossval: CrossValidation) -> Study:
    fitted = crossval.outcome.fitted
    return replace(
        Study.of(dataset_of(crossval)),
        model=fitted.index(crossval.winner),
        cutoffs=tuple(_cutoff(crossval, model) for model in fitted),
        crossval=crossval,
    )


def quoted_auc(study: Study, model: int) -> Estimate | None:
    """The mean over the splits, where that is what the cross-validation quoted.

    The AUC of the pooled predictions ranks cases across different models, which marks a tree down, and its interval
    does not allow for the training rows that the splits share.
    """
    found = _as_handed_on(study, model)
    if found is None or study.crossval is None or not study.crossval.outcome.is_averaged:
        return None
    return found.estimates[study.crossval.outcome.metrics.index("roc_auc")]


def quoted_difference(study: Study, a: int, b: int) -> Difference | None:
    """Model a's AUC less b's, where the cross-validation tested it over its splits."""
    first, second = _as_handed_on(study, a), _as_handed_on(study, b)
    if first is None or second is None or study.crossval is None:
        return None
    outcome = study.crossval.outcome
    if outcome.metrics[0] != "roc_auc" or outcome.paired_on_cases:
        return None
    for pair in (*outcome.comparisons, *(each.reversed for each in outcome.comparisons)):
        if (pair.a, pair.b) == (first.name, second.name):
            return Difference(pair.difference, _CORRECTED_TEST, pair.p)
    return None


def is_learnt_cutoff(study: Study, model: int) -> bool:
    """Whether the model's cut-off is still the one that it learnt in training, which these cases then test."""
    found = _as_handed_on(study, model)
    if found is None or study.crossval is None or found.cutoff is None or study.crossval.setup.plan.cutoff is not None:
        return False
    return study.cutoffs[model] == _cutoff(study.crossval, found)


def _as_handed_on(study: Study, index: int) -> ModelOutcome | None:
    """The cross-validation's model, unless the user has since changed the rows, the classes or what they count for."""
    crossval, data = study.crossval, study.data
    if crossval is None or data is None or not 0 <= index < len(data.predictions.models):
        return None
    predictions, handed = data.predictions, crossval.cases
    model = predictions.models[index]
    same_rows = len(predictions) == len(crossval.truth) and len(predictions.classes) == len(crossval.classes)
    same_truth = data.roles.truth in (crossval.setup.target, "truth")
    same_design = (predictions.cases.weights is None) == (handed.weights is None) and (
        predictions.cases.cluster_count == handed.cluster_count
    )
    same_direction = model.score is None or model.points_to == crossval.positive
    if not (same_rows and same_design and same_direction and same_truth):
        return None
    return next((each for each in crossval.outcome.fitted if each.name == model.name), None)


def _cutoff(crossval: CrossValidation, model: ModelOutcome) -> Cutoff:
    """The one that made the held-out predictions or, if the splits differed, the final model's."""
    if model.cutoff is None or model.probabilities is None or crossval.setup.positive is None:
        return Cutoff()
    if model not in _shown_cutoffs:
        _shown_cutoffs[model] = _one_cutoff(crossval, model, model.probabilities, model.cutoff)
    return Cutoff(_shown_cutoffs[model], for_class=crossval.setup.positive)


def _one_cutoff(crossval: CrossValidation, model: ModelOutcome, probabilities: Floats, final: float) -> float:
    if crossval.gives_its_classes(model, final):
        return final
    scores, flagged = probabilities[:, crossval.positive], model.predicted == crossval.positive
    below, above = float(np.max(scores[~flagged], initial=0)), float(np.min(scores[flagged], initial=1))
    return shortest_between(below, above) if below < above else final
