"""Resampled ROC curves, for confidence bands and partial areas.

Cases are resampled as counts between the cuts of the thinned curve, so the work does not grow with their number.
Up to `_POINTS` cases a class that is every cut; beyond, neighbours too close to tell apart are drawn together.
"""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from cutline.stats import binary, influence, intervals, resampling
from cutline.stats.areas import NEEDS_BOTH
from cutline.stats.cases import Amounts, Floats
from cutline.stats.estimate import Estimate, undefined
from cutline.stats.influence import Corners
from cutline.stats.intervals import SEED
from cutline.stats.shares import AS_SHARE, effective_share
from cutline.stats.sweep import Cuts, Sweep
from cutline.text import formats
from cutline.text.problems import Problem

RESAMPLES = 1_000
METHOD = f"bootstrap, {RESAMPLES:,} resamples, seed {SEED}"
_POINTS = 300
_ROUNDING = 1e-13
_LIMIT_POINTS = 201
_CASES_A_GROUP = 4
_REACH = 4.5  # standard errors, which one resample in 100,000 passes


@dataclass(frozen=True)
class RocRange:
    """The stretch of the ROC curve where one rate is at least `floor`."""

    focus: Literal["specificity", "sensitivity"] = "specificity"
    floor: float = 0.9

    def __post_init__(self) -> None:
        if not 0 <= self.floor < 1:
            raise Problem(
                f"A partial AUC cannot start at a {self.focus} of {formats.exact(self.floor)}.",
                "Give a share from 0 to below 1, such as 0.9 or 90%.",
            )


class PartialArea(NamedTuple):
    area: Estimate
    standardised: Estimate  # McClish's: 0.5 is chance and 1 is perfect


class RocLimits(NamedTuple):
    false_positive_rate: Floats
    low: Floats
    high: Floats


def confidence_limits(sweep: Sweep) -> RocLimits:
    """Pointwise 95% limits for the sensitivity at each false positive rate."""
    cuts, rates = sweep.thinned_cuts(_POINTS), np.linspace(0, 1, _LIMIT_POINTS)
    found = np.interp(rates, cuts.fp / cuts.fp[-1], cuts.tp / cuts.tp[-1])
    curves = [np.interp(rates, x, y) for x, y in zip(*_resampled(sweep, cuts), strict=True)]
    limits = np.quantile(curves or [found], [intervals.TAIL, 1 - intervals.TAIL], axis=0)
    low, high = np.clip(found + (limits - found) * _widening(sweep) ** 0.5, 0, 1)
    # Where the curve runs along an edge every resample agrees, so the band is never narrower than an exact interval.
    size = _most_positives(sweep)
    floor, ceiling = np.transpose([intervals.wilson(share * size, size) for share in found.tolist()])
    return RocLimits(rates, np.minimum(low, floor), np.maximum(high, ceiling))


def partial_area(sweep: Sweep, part: RocRange) -> PartialArea:
    if not sweep.has_both_classes:
        return PartialArea(undefined(NEEDS_BOTH), undefined(NEEDS_BOTH))
    width, value = 1 - part.floor, float(_area(*_whole_curve(sweep), part))
    if part.focus == "specificity":
        close_up, side = sweep.thinned_cuts(_POINTS, fp_range=(0, width)), sweep.sides[0]
    else:
        close_up, side = sweep.thinned_cuts(_POINTS, tp_range=(part.floor, 1)), sweep.sides[1]
    draws = _area(*_resampled(sweep, _with_close_up(sweep, close_up)), part) / width
    # The area is a mean sensitivity, or specificity, times the width; so it has a share's lopsided interval.
    variance = float(draws.var()) * _widening(sweep) if len(draws) else 0.0
    mean_rate = effective_share(value / width, variance, side.even_units, uneven=False).estimate()
    method = f"{METHOD}, {AS_SHARE}"
    area = replace(mean_rate.mapped(lambda rate: rate * width), value=value, method=method)
    chance = width * width / 2
    return PartialArea(area, area.mapped(lambda under: 0.5 + (under - chance) / (2 * (width - chance))))


def sensitivity_at(sweep: Sweep, specificity: float) -> Estimate:
    """Read off the curve, as pROC does. The interval allows for not knowing which cut-off has this specificity."""
    rate = 1 - specificity + _ROUNDING  # so that an upright piece of the curve is read at its top
    value = round(float(np.interp(rate, *_whole_curve(sweep))), 9)
    cuts = _with_close_up(sweep, sweep.thinned_cuts(_POINTS, fp_range=(0, min(2 * rate, 1))))
    cuts = _within_reach(cuts, rate) if sweep.is_simple else cuts
    draws = [np.interp(rate, x, y) for x, y in zip(*_resampled(sweep, cuts), strict=True)]
    variance = float(np.var(draws)) * _widening(sweep) if draws else 0.0
    units = sweep.sides[0].even_units
    # On a flat piece of the curve the resamples agree too well, so it is never surer than at a known cut-off.
    size = min(effective_share(value, variance, units, uneven=False).whole, _most_positives(sweep))
    return replace(intervals.proportion(value * size, size), value=value, method=f"{METHOD}, {AS_SHARE}")


def _whole_curve(sweep: Sweep) -> tuple[Floats, Floats]:
    """The false and true positive rate at every corner."""
    corners = Corners.of(sweep)
    x = np.column_stack([corners.passed, corners.alarmed])[::-1].ravel()
    y = np.column_stack([corners.found - corners.rise, corners.found])[::-1].ravel()
    return np.concatenate([[0], x, [1]]), np.concatenate([[0], y, [1]])


def _with_close_up(sweep: Sweep, close_up: Cuts) -> Cuts:
    return Cuts(*np.unique(np.hstack([sweep.thinned_cuts(_POINTS), close_up]), axis=1))


def _within_reach(cuts: Cuts, rate: float) -> Cuts:
    """The ends, and the cuts between which a resample could have this false positive rate."""
    negatives = cuts.fp[-1]
    low, high = intervals.wilson(min(rate, 1) * negatives, negatives, _REACH)
    first = cuts.fp.searchsorted(low * negatives, "left") - 1
    last = cuts.fp.searchsorted(high * negatives, "right")
    kept = np.unique(np.clip([0, *range(first, last + 1), len(cuts.fp)], 0, len(cuts.fp) - 1))
    return Cuts(cuts.tp[kept], cuts.fp[kept])


def _most_positives(sweep: Sweep) -> float:
    """The most independent cases that a sensitivity can rest on."""
    size = sweep.sides[0].even_units
    return size if sweep.is_simple else max(size, _effective_positives(sweep))


def _effective_positives(sweep: Sweep) -> float:
    """For a sensitivity near a half."""
    median = float(sweep.sides[0].last_within(sweep.positive_total / 2))
    threshold = -median if sweep.low_is_positive else median
    return binary.rates(sweep.matrix_at(threshold, "positive", "negative"))[0].whole


def _widening(sweep: Sweep) -> float:
    """Of a variance: a bootstrap of few units is too narrow."""
    return intervals.for_few_units(influence.freedom(sweep) + 1)


def _resampled(sweep: Sweep, cuts: Cuts) -> tuple[Floats, Floats]:
    """False and true positive rates, resamples x cuts. Independent cases are drawn within each class."""
    if not sweep.is_simple:
        drawn = resampling.drawn_rates(*resampling.called_by_unit(sweep, cuts, RESAMPLES))
        found, alarmed = drawn[:, np.isfinite(drawn[:, :, -1]).all(axis=0)]
        return alarmed, found
    random = np.random.default_rng(SEED)

    def rates(counts: Amounts) -> Floats:
        levels, which = np.unique(counts, return_inverse=True)
        drawn = _drawn_counts(np.diff(levels, prepend=0), random)
        return np.asarray(drawn.cumsum(axis=1) / levels[-1])[:, which]

    return rates(cuts.fp), rates(cuts.tp)


def _drawn_counts(sizes: Amounts, random: np.random.Generator) -> Amounts:
    """How many cases each resample has of each group. Few cases are quicker drawn one by one."""
    total, groups = int(sizes.sum()), len(sizes)
    if total > _CASES_A_GROUP * groups:
        return random.multinomial(total, sizes / total, RESAMPLES)
    drawn = np.repeat(np.arange(groups), sizes).take(random.integers(total, size=(RESAMPLES, total)))
    drawn += groups * np.arange(RESAMPLES)[:, None]
    return np.bincount(drawn.ravel(), minlength=groups * RESAMPLES).reshape(RESAMPLES, groups)


def _area(x: Floats, y: Floats, part: RocRange) -> Floats:
    """Under each curve along the last axis."""
    if part.focus == "sensitivity":
        x, y = 1 - y[..., ::-1], 1 - x[..., ::-1]
    run, inside = np.diff(x), np.diff(np.minimum(x, 1 - part.floor))
    reached = np.divide(inside, run, out=np.zeros_like(run), where=run > 0)
    return np.asarray((inside * (y[..., :-1] + np.diff(y) * reached / 2)).sum(axis=-1))
