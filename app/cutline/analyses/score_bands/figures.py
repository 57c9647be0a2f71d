"""Where the bands meet, and each band's figures."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cutline.analyses.money.totals import in_money
from cutline.analyses.needs import sweep_of
from cutline.stats import score_bands
from cutline.stats.estimate import Estimate
from cutline.stats.metric_inputs import MetricInputs
from cutline.stats.metrics import METRICS
from cutline.stats.score_bands import ScoreBand
from cutline.study.evaluation import Evaluation
from cutline.study.score_names import parse_cutoff
from cutline.study.settings import Settings
from cutline.study.study import Study
from cutline.text import formats
from cutline.text.problems import Problem

MOST_BANDS = 100
_BAND_WORK = 3_000


@dataclass(frozen=True)
class Banding(Settings):
    count: int = 10
    equal_widths: bool = False  # or else equally many cases
    edges: tuple[float, ...] = ()  # the user's own, which overrule the rest

    def __post_init__(self) -> None:
        if not 2 <= self.count <= MOST_BANDS:
            raise Problem(f"There can be 2 to {MOST_BANDS} bands, not {formats.count(self.count)}.")
        if len(self.edges) >= MOST_BANDS or not (np.diff([-np.inf, *self.edges, np.inf]) > 0).all():
            raise Problem(f"Bands can have at most {MOST_BANDS - 1} edges, in rising order.")


class BandFigures(NamedTuple):
    band: ScoreBand
    rate: Estimate
    likelihood_ratio: Estimate
    probability: Estimate  # after the test: the rate, or what it would be at a supposed prevalence
    flagged: float  # the share of all cases in this band and the likelier ones
    capture: float  # and that of the positive cases
    lift: float | None
    is_reversal: bool  # its rate is above that of the next likelier band


def banding_of(study: Study) -> Banding:
    return study.setting(Banding) or Banding()


def set_even_bands(study: Study, count: int, equal_widths: bool) -> Study:
    return study.with_setting(Banding(count, equal_widths))


def set_edges(study: Study, typed: tuple[str, ...]) -> Study:
    """Numbers, or the levels of a rating."""
    model = Evaluation(study).model
    edges = tuple(sorted({parse_cutoff(model, text) for text in typed}))
    if not edges:
        raise Problem("Bands need an edge.", "Give the score at which each new band starts.")
    return study.with_setting(replace(banding_of(study), edges=edges))


def edges_of(evaluation: Evaluation) -> tuple[float, ...]:
    banding, sweep = banding_of(evaluation.study), sweep_of(evaluation)
    assert evaluation.scores is not None
    if banding.edges:
        return banding.edges
    if evaluation.levels and len(evaluation.levels) <= banding.count:
        return tuple(sorted(level.score for level in evaluation.levels))[1:]
    if banding.equal_widths:
        lowest, highest = (0, 1) if evaluation.scores.is_probability else sweep.extent
        return score_bands.edges_of_equal_width(lowest, highest, banding.count)
    return evaluation.remembered("edges", banding, lambda: score_bands.edges_of_equal_size(sweep, banding.count))


def band_figures(evaluation: Evaluation) -> list[BandFigures]:
    """Likeliest first."""
    sweep, edges, supposed = sweep_of(evaluation), edges_of(evaluation), evaluation.prevalence_of(evaluation.positive)
    before = supposed or sweep.positive_total / sweep.total

    def figures() -> Iterator[BandFigures]:
        bands = score_bands.bands_at(sweep, edges)
        found = alarmed = 0.0
        likelier_rate = 1.0
        for band in bands if sweep.low_is_positive else reversed(bands):
            inputs = MetricInputs(band.matrix, band.matrix.classes[0])
            rate, ratio = METRICS["ppv"].estimate(inputs), METRICS["lr_positive"].estimate(inputs)
            after = rate if supposed is None else METRICS["ppv"].estimate(replace(inputs, prevalence=supposed))
            found += inputs.weighted_outcomes.tp / sweep.positive_total
            alarmed += inputs.weighted_outcomes.fp / sweep.negative_total
            flagged = before * found + (1 - before) * alarmed
            lift = None if after.value is None else after.value / before
            is_reversal = rate.value is not None and rate.value > likelier_rate * (1 + 1e-9)
            yield BandFigures(band, rate, ratio, after, _share(flagged), _share(found), lift, is_reversal)
            likelier_rate = likelier_rate if rate.value is None else rate.value

    work = len(edges) * _BAND_WORK + (0 if sweep.positive_cases.is_plain else sweep.rows // 2)
    return evaluation.remembered("score bands", edges, lambda: list(figures()), work)


def _share(total: float) -> float:
    """Without the rounding of a sum, which would show as 99.99999%."""
    return round(total, 12)


def money_captured(evaluation: Evaluation, figures: list[BandFigures]) -> list[float | None]:
    sweep = sweep_of(in_money(evaluation))
    if not sweep.positive_total:
        return [None] * len(figures)
    found = np.append(np.sort(sweep.cuts_at(np.array(edges_of(evaluation))).tp) / sweep.positive_total, 1)
    return list(map(_share, found.tolist()))
