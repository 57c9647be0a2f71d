"""Figures as functions of the threshold, for the plots and tables that run along it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from cutline.analyses.needs import sweep_of
from cutline.charts.chart import Axis, Line, Range, series
from cutline.charts.score_axis import logit_ticks, rating_axis, score_axis, score_range
from cutline.stats.cases import Floats
from cutline.stats.metrics import METRICS
from cutline.stats.prevalence import reweighted
from cutline.stats.sweep import Sweep
from cutline.study.evaluation import Evaluation
from cutline.text import formats

_POINTS = 700


class CutFigures:
    """Figures of any cuts, given as their weighted tp and fp. Holds no model, so it may be kept with one."""

    def __init__(self, evaluation: Evaluation) -> None:
        self.sweep = sweep_of(evaluation)
        self._prevalence = evaluation.prevalence_of(evaluation.positive)

    def metric(self, key: str, tp: ArrayLike, fp: ArrayLike) -> Floats:
        return np.asarray(METRICS[key].values(*self.cells(tp, fp)))

    def metric_at(self, key: str, threshold: float) -> float:
        return float(self.metric(key, *self.sweep.cuts_at(np.array([threshold])))[0])

    def cells(self, tp: ArrayLike, fp: ArrayLike) -> tuple[Floats, Floats, Floats, Floats]:
        found, alarms = np.asarray(tp), np.asarray(fp)
        missed, cleared = self.sweep.positive_total - found, self.sweep.negative_total - alarms
        return reweighted(found, missed, alarms, cleared, self._prevalence)


def cost_of_cuts(evaluation: Evaluation) -> Callable[[ArrayLike, ArrayLike], Floats]:
    """The cost per case of any cuts, given as their weighted tp and fp."""
    if evaluation.pricing.columns:
        return evaluation.pricing.of_cases(evaluation.positive).per_case
    figures, costs = CutFigures(evaluation), evaluation.pricing.of_outcomes(evaluation.positive)
    return lambda tp, fp: np.asarray(costs.per_case(*figures.cells(tp, fp)))


def threshold_axis(evaluation: Evaluation) -> Axis:
    scores = evaluation.scores
    assert scores is not None
    label = f"Cut-off: {formats.quoted(evaluation.high_class, 30)} from this score up"
    if evaluation.levels:
        axis = rating_axis([(level.score, level.name) for level in evaluation.levels])
        return replace(axis, label=label, standard="Cut-off")
    return Axis(label, score_range(sweep_of(evaluation), scores.is_probability), standard="Cut-off")


def stretched_axis(evaluation: Evaluation) -> Axis:
    """On the score plot's scale, which spreads out scores that crowd at one end."""
    plain = threshold_axis(evaluation)
    if evaluation.levels or evaluation.scores is None:
        return plain
    axis = score_axis(sweep_of(evaluation), evaluation.scores.is_probability)
    if not (axis.log or axis.logit):
        return plain
    scale = "(logit scale)" if axis.logit else "(log scale)"
    ticks = logit_ticks(axis, axis.range) if axis.logit else None
    return replace(axis, label=f"{plain.label} {scale}", standard=f"{plain.standard} {scale}", ticks=ticks)


def along_threshold(
    sweep: Sweep,
    whole: Range,
    of_counts: Callable[[ArrayLike, ArrayLike], Floats],
    index: int,
    label: str,
    value_at: Callable[[float], float] = float,
) -> Line:
    """A figure of tp and fp at every threshold that can be told apart on screen."""

    def points(shown: Range = whole, _: Range | None = None) -> tuple[Floats, Floats]:
        places = np.linspace(*shown, _POINTS)
        return places, of_counts(*sweep.cuts_at(np.array([value_at(place) for place in places.tolist()])))

    colour, dash, _ = series(index)
    return Line(*points(), colour, dash, label=label, zoomed=points)
