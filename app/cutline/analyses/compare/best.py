"""The best of many markers looks better than it is, because it was picked for its luck too."""

from typing import NamedTuple

from cutline.analyses.compare.contenders import Contender
from cutline.analyses.subsets import on_cases
from cutline.stats.estimate import Estimate
from cutline.stats.optimism import best_of
from cutline.study.evaluation import Evaluation

_FEWEST_MARKERS = 3
_MOST_CASES = 20_000  # of the rarer class; with more, the correction is too small to show


class Best(NamedTuple):
    name: str
    markers: int
    cases: int  # that all of them share
    corrected: Estimate  # the AUC to expect of it on new cases


def best_marker(evaluation: Evaluation, models: list[Contender]) -> Best | None:
    """Among the open file's own. A cross-validation has allowed for its choice already."""
    markers = [
        model.evaluation for model in models if model.source is None and model.has_curve and not model.seems_reversed
    ]
    predictions, outcomes = evaluation.predictions, evaluation.evidence.outcomes
    if predictions is None or len(markers) < _FEWEST_MARKERS or not evaluation.is_binary:
        return None
    if evaluation.study.crossval is not None or min(outcomes.positives, outcomes.negatives) > _MOST_CASES:
        return None

    def correct() -> Best | None:
        part = predictions.shared_by(*(marker.index for marker in markers))
        shared = [on_cases(marker, part, place) for place, marker in enumerate(markers)]
        if not len(part) or not all(each.has_curve for each in shared):
            return None
        leader = max(shared, key=lambda each: each.curve_estimate("roc_auc").value or 0)
        index = evaluation.positive_index
        corrected = best_of([(each.scores, index) for each in shared if each.scores is not None])
        return Best(leader.name, len(markers), part.case_count, corrected)

    work = 100_000 + len(markers) * len(predictions)
    return markers[0].remembered("best marker", tuple(each.identity for each in markers), correct, work)
