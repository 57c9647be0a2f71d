"""Which cases are automated: those from a confidence that was set by hand, or that meets a goal."""

import math
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

from cutline.analyses.top_class import top_class
from cutline.data.dataset import Dataset
from cutline.stats import automation, binary, optimism
from cutline.stats.estimate import Estimate
from cutline.study.evaluation import Evaluation
from cutline.study.settings import Settings
from cutline.study.study import Study
from cutline.text.problems import Problem


@dataclass(frozen=True)
class Automation(Settings):
    goal: float = 0.95  # the least accuracy of the automated cases
    threshold: float | None = None  # a confidence that was set by hand, in place of the goal

    def __post_init__(self) -> None:
        if not 0 < self.goal <= 1:
            raise Problem("An accuracy must lie above 0 and up to 1.", "For nine in ten, give 0.9 or 90%.")

    def carried_to(self, dataset: Dataset) -> Self | None:
        models = dataset.predictions.models
        return self if any(one.confidence is not None or one.class_scores is not None for one in models) else None


class Automated(NamedTuple):
    cases: int  # real ones, as the next two
    mistakes: int
    reviewed: int
    share: float
    accuracy: Estimate
    accuracy_of_rest: Estimate


def automation_of(study: Study) -> Automation:
    return study.setting(Automation) or Automation()


def set_goal(study: Study, accuracy: float) -> Study:
    return study.with_setting(Automation(accuracy))


def set_confidence(study: Study, threshold: float) -> Study:
    study.refuse_if_locked()
    return study.with_setting(Automation(automation_of(study).goal, threshold))


def threshold_of(evaluation: Evaluation) -> float | None:
    """None where no cases meet the goal. The validation cases choose, if there are any."""
    wanted, chooser = automation_of(evaluation.study), evaluation.chooser
    if wanted.threshold is not None:
        return wanted.threshold
    sweep = top_class(chooser).sweep
    choose = partial(automation.lowest_confidence, sweep, wanted.goal)
    return chooser.remembered("automation", (sweep, wanted.goal), choose, sweep.rows // 16)


def automated(evaluation: Evaluation, threshold: float | None) -> Automated:
    top, at = top_class(evaluation), math.inf if threshold is None else threshold
    matrix = top.sweep.matrix_at(at, "right", "wrong")
    real, weighted = matrix.outcomes("right"), matrix.weighted_outcomes("right")
    return Automated(
        real.tp + real.fp,
        real.fp,
        top.real_total - real.tp - real.fp,
        (weighted.tp + weighted.fp) / top.total,
        matrix.share(binary.cells("tp"), binary.cells("tp", "fp")).estimate("No case is automated."),
        matrix.share(binary.cells("fn"), binary.cells("fn", "tn")).estimate("No case with a confidence is reviewed."),
    )


def rechosen(evaluation: Evaluation) -> optimism.Rechosen | None:
    """The goal's choices in resamples, where it chose on the very cases on show and could have been lucky."""
    wanted, sweep = automation_of(evaluation.study), top_class(evaluation).sweep
    threshold = threshold_of(evaluation)
    if wanted.threshold is not None or evaluation.study.holdout or threshold is None or threshold <= sweep.extent[0]:
        return None
    resample = partial(optimism.rechoose, sweep, automation.goal_of(wanted.goal))
    return evaluation.remembered("automation rechosen", (sweep, wanted.goal), resample, 3 * sweep.rows + 20_000)


def corrected_accuracy(evaluation: Evaluation) -> Estimate | None:
    """What new cases would give, where the goal flatters these."""
    again = rechosen(evaluation)
    if again is None:
        return None
    return automation.corrected(again, automated(evaluation, threshold_of(evaluation)).accuracy)
