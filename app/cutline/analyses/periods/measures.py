"""The figures that are followed over time, their trends, and the stability of the model's output."""

from typing import NamedTuple

import numpy as np

from cutline.analyses.calls import calls
from cutline.analyses.cells import LUCK
from cutline.analyses.periods.cutting import Periods
from cutline.analyses.subsets import on_cases
from cutline.stats import differences
from cutline.stats.cases import Floats, Mask
from cutline.stats.drift import NOTABLE, Stability, stability, tenths
from cutline.stats.estimate import Estimate
from cutline.stats.metric import Style
from cutline.stats.shares import mean_of
from cutline.stats.trend import Trend, auc_trend, mean_trend
from cutline.study.evaluation import Evaluation
from cutline.text.formats import quoted
from cutline.work.memo import spend

_PERIOD_WORK = 3_000


class Course(NamedTuple):
    """One figure through the periods."""

    key: str
    name: str
    estimates: list[Estimate]
    trend: Trend | None  # its p allows for testing every figure

    @property
    def style(self) -> Style:
        return "decimal" if self.key == "roc_auc" else "percent"

    @property
    def is_clear(self) -> bool:
        return self.trend is not None and self.trend.p < LUCK


def evaluations_of(evaluation: Evaluation, cut: Periods) -> list[Evaluation]:
    spend(len(cut.periods) * (_PERIOD_WORK + len(evaluation.data_classes) ** 2 // 4))
    return [on_cases(evaluation, period.part) for period in cut.periods]


def courses_of(evaluation: Evaluation, cut: Periods) -> list[Course]:
    def follow() -> list[Course]:
        courses = _courses(evaluation, cut)
        adjusted = differences.holm([course.trend and course.trend.p for course in courses])
        return [
            course._replace(trend=course.trend._replace(p=p)) if course.trend and p is not None else course
            for course, p in zip(courses, adjusted, strict=True)
        ]

    key = (cut.timing, evaluation.decision)
    return evaluation.remembered("courses", key, follow, 2 * len(evaluation.own.truth))


def stabilities_of(evaluation: Evaluation, cut: Periods) -> list[Stability]:
    """Of each period against the first: of a lone score in the first period's tenths, else of the predicted class."""
    scores, cases = evaluation.scores, evaluation.own.cases
    lone = scores.values if scores is not None and not scores.per_class else None

    def measure() -> list[Stability]:
        first = cut.periods[0].rows
        bins = calls(evaluation)[1] if lone is None else tenths(lone[first], cases.take(first)).searchsorted(lone)
        parts = [(bins[period.rows], cases.take(period.rows)) for period in cut.periods]
        return [stability(parts[0], part) for part in parts]

    key = (cut.timing, lone is None and evaluation.decision)
    return evaluation.remembered("stabilities", key, measure, len(evaluation.own.truth))


def has_moved(found: Stability, periods: int) -> bool:
    """By enough to matter, and by more than luck would move any of the periods."""
    return found.psi >= NOTABLE and found.p * (periods - 1) < LUCK


def _courses(evaluation: Evaluation, cut: Periods) -> list[Course]:
    each, cases, scores = evaluations_of(evaluation, cut), evaluation.own.cases, evaluation.scores
    rows = np.concatenate([period.rows for period in cut.periods])
    times = np.repeat([float(period.step) for period in cut.periods], [len(period.rows) for period in cut.periods])
    (actual, predicted), positive = calls(evaluation), evaluation.matrix.classes.index(evaluation.positive)
    for_class = None if evaluation.is_binary else evaluation.positive

    def course(key: str, name: str, values: Floats | Mask, estimates: list[Estimate] | None = None) -> Course:
        estimates = estimates or [part.estimate(key, None if key == "accuracy" else for_class) for part in each]
        return Course(key, name, estimates, mean_trend(times, values[rows], cases.take(rows)))

    name = quoted(evaluation.positive, 16)
    courses = [
        course("accuracy", "Accuracy", actual == predicted),
        course("prevalence", f"Actually {name}", actual == positive),
        course("detection_prevalence", "Flagged" if for_class is None else f"Predicted {name}", predicted == positive),
    ]
    if scores is None or evaluation.sweep is None:
        return courses
    index = evaluation.positive_index
    if scores.is_probability:
        chances = scores.chances(index)
        means = [mean_of(chances[period.rows], cases.take(period.rows)) for period in cut.periods]
        courses.insert(2, course("mean_probability", "Mean probability", chances, means))
    steps = [(float(period.step), period.rows) for period in cut.periods]
    trend = evaluation.remembered(
        "auc trend", cut.timing, lambda: auc_trend(steps, scores, None if scores.per_class else index)
    )
    aucs = [part.estimate("roc_auc") for part in each]
    return [Course("roc_auc", "Macro AUC" if scores.per_class else "AUC", aucs, trend), *courses]
