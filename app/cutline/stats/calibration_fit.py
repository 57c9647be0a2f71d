"""The logistic regression of the outcome on the log-odds that a model gave it, and Cox's test of that line."""

import math
from typing import NamedTuple

import numpy as np

from cutline.stats import influence, intervals
from cutline.stats.areas import NEEDS_BOTH
from cutline.stats.cases import Cases, Floats, sum_of_products
from cutline.stats.estimate import Estimate, undefined
from cutline.stats.sweep import Sweep
from cutline.work.parallel import each

_BLOCK = 1 << 15
_SAMPLE = 5_000  # of each class, which get Newton's method close before all cases are visited
_MOST_STEPS = 200
_LONGEST_STEP = 10
_SETTLED = 1e-9
_ROUNDING = 1e-12
_COARSEST_DOUBT = 0.005  # what rounding to two places can hide
_PERFECT = np.array([0.0, 1.0])


class CalibrationFit(NamedTuple):
    slope: Estimate
    intercept: Estimate  # of the same line
    in_the_large: Estimate  # the intercept with the slope held at 1
    p: float | None  # of the joint test that the intercept is 0 and the slope 1
    certain: int  # cases with a probability of exactly 0 or 1
    certain_wrong: int


class _Side(NamedTuple):
    log_odds: Floats
    cases: Cases
    sign: int  # turns the log-odds into those of the class that the case is not in

    def take(self, rows: slice) -> "_Side":
        return _Side(self.log_odds[rows], self.cases.take(rows), self.sign)


class _Line(NamedTuple):
    at: Floats  # intercept and slope
    loss: float
    gradient: Floats
    curvature: Floats


def fit(sweep: Sweep) -> CalibrationFit:
    sides, certain, wrong, _ = _log_odds(sweep)
    if not sweep.has_both_classes:
        reason = undefined(NEEDS_BOTH)
        return CalibrationFit(reason, reason, reason, None, certain, wrong)
    overlap = _overlap(sides)
    line, level = _best_line(sides, free=2) if overlap else None, _best_line(sides, free=1)
    unsettled = undefined("The fit does not settle on a value.")
    in_the_large = unsettled if level is None else _coefficients(sweep, sides, level, free=1)[0]
    if line is not None:
        intercept, slope = _coefficients(sweep, sides, line, free=2)
        return CalibrationFit(slope, intercept, in_the_large, _joint_p(sweep, sides, line, 2), certain, wrong)
    missing = (
        unsettled if overlap else undefined("The two classes’ probabilities do not overlap, so no slope fits best.")
    )
    return CalibrationFit(missing, missing, in_the_large, _p_without_slope(sweep, sides, level), certain, wrong)


def line_of(sweep: Sweep) -> tuple[float, float, float] | None:
    """The intercept, the slope, and the probability that 0 was taken for. None where no line fits best."""
    sides, _, _, doubt = _log_odds(sweep)
    line = _best_line(sides, free=2) if sweep.has_both_classes and _overlap(sides) else None
    return None if line is None else (float(line.at[0]), float(line.at[1]), doubt)


def _overlap(sides: list[_Side]) -> bool:
    positives, negatives = sides[0].log_odds, sides[1].log_odds
    return bool(positives[0] < negatives[-1] and negatives[0] < positives[-1])


def _log_odds(sweep: Sweep) -> tuple[list[_Side], int, int, float]:
    """Also how many cases were given 0 or 1, how many of those wrongly, and what 0 was taken for.

    Those have no log-odds. They get the kindest that rounding could explain, so they count only if too many are wrong.
    """
    shift = float(sweep.low_is_positive)  # such scores are the negated probabilities of the other class
    certain = wrong = 0
    doubt = _COARSEST_DOUBT
    for place, side in enumerate(sweep.sides):
        first, last = side.scores.searchsorted(-shift, "right"), side.scores.searchsorted(1 - shift)
        zeros = side.cases.take(slice(first)).real_total(int(first))
        ones = side.cases.take(slice(last, None)).real_total(len(side.scores) - int(last))
        certain, wrong = certain + zeros + ones, wrong + (ones if place else zeros)
        if first < last:
            doubt = min(doubt, (side.scores[first] + shift) / 2, (1 - shift - side.scores[last - 1]) / 2)
    doubt = max(min(doubt, wrong / max(certain, 1)), _ROUNDING)

    def side_of(place: int) -> _Side:
        values = np.abs(sweep.sides[place].scores)
        if certain:
            values = np.clip(values, doubt, 1 - doubt)
        log_odds = np.log(values / (1 - values))
        return _Side(-log_odds if sweep.low_is_positive else log_odds, sweep.sides[place].cases, 1 if place else -1)

    return each(side_of, [0, 1], sweep.rows), certain, wrong, float(doubt) if certain else 0.0


def _best_line(sides: list[_Side], free: int) -> _Line | None:
    """By Newton's method with step halving, moving only the first `free` coefficients."""
    stride = max(1, min(len(side.log_odds) for side in sides) // _SAMPLE)
    at = _PERFECT if free == 1 else np.zeros(2)
    for every in sorted({stride, 1}, reverse=True):
        sample = [side.take(slice(None, None, every)) for side in sides]
        line = _line_at(sample, at)
        for _ in range(_MOST_STEPS):
            step = np.zeros(2)
            step[:free] = np.linalg.pinv(line.curvature[:free, :free]) @ line.gradient[:free]
            reach = np.abs(line.at).max()
            if np.abs(step).max() < _SETTLED * (1 + reach):
                break
            step /= max(1, np.abs(step).max() / (_LONGEST_STEP + reach))
            while (trial := _line_at(sample, line.at - step)).loss > line.loss * (1 + _ROUNDING):
                step /= 2
            line = trial
        else:
            return None
        at = line.at
    return line


def _errors(side: _Side, at: Floats) -> tuple[Floats, Floats]:
    """The probability that the line gives to the class that each case is not in, and the case's log loss."""
    against = side.sign * (at[0] + at[1] * side.log_odds)
    small = np.exp(-np.abs(against))
    return np.where(against > 0, 1, small) / (1 + small), np.maximum(against, 0) + np.log1p(small)


def _line_at(sides: list[_Side], at: Floats) -> _Line:
    def sums(side: _Side) -> list[float]:
        x, (error, loss) = side.log_odds, _errors(side, at)
        pull = side.cases.weighted(error)
        weight = pull * (1 - error)
        leaning = weight * x
        gradient = [side.sign * pull.sum(), side.sign * sum_of_products(pull, x)]
        return [side.cases.weighted(loss).sum(), *gradient, weight.sum(), leaning.sum(), sum_of_products(leaning, x)]

    blocks = [
        side.take(slice(start, start + _BLOCK)) for side in sides for start in range(0, len(side.log_odds), _BLOCK)
    ]
    total = np.sum(each(sums, blocks, sum(len(side.log_odds) for side in sides)), axis=0)
    return _Line(at, float(total[0]), total[1:3], total[[[3, 4], [4, 5]]])


def _gradient_covariance(sweep: Sweep, sides: list[_Side], line: _Line) -> Floats:
    """From the model for independent, equal cases; otherwise from the cases themselves (the sandwich)."""
    if sweep.is_simple:
        return line.curvature
    errors = np.concatenate([side.sign * _errors(side, line.at)[0] for side in sides])
    cases = sides[0].cases.joined(sides[1].cases)
    log_odds = np.concatenate([side.log_odds for side in sides])
    terms = np.array([cases.unit_terms(errors), cases.unit_terms(errors * log_odds)])
    units = cases.even_units(len(errors))
    return np.asarray(terms @ terms.T * intervals.unbiasing(units) * intervals.unbiasing(units - 1))


def _coefficients(sweep: Sweep, sides: list[_Side], line: _Line, free: int) -> list[Estimate]:
    inverse = np.linalg.pinv(line.curvature[:free, :free])
    variances = (inverse @ _gradient_covariance(sweep, sides, line)[:free, :free] @ inverse).diagonal()
    method = "Wald interval of a logistic regression" + ("" if sweep.is_simple else ", with a sandwich variance")
    z = intervals.critical(influence.freedom(sweep))
    return [intervals.normal(float(line.at[place]), float(variances[place]), method, z=z) for place in range(free)]


def _joint_p(sweep: Sweep, sides: list[_Side], line: _Line, free: int) -> float | None:
    """The likelihood-ratio test; under weights or clusters, with Rao and Scott's second-order correction."""
    from scipy.special import fdtrc

    statistic = max(2 * (_line_at(sides, _PERFECT).loss - line.loss), 0)
    if sweep.is_simple:
        return intervals.chi_squared_p(statistic, free)
    effects = np.linalg.pinv(line.curvature[:free, :free]) @ _gradient_covariance(sweep, sides, line)[:free, :free]
    total, squares = float(effects.trace()), float((effects @ effects).trace())
    if not squares > 0:
        return None
    size, freedom = total * total / squares, influence.freedom(sweep)
    if math.isinf(freedom):
        return intervals.chi_squared_p(size * statistic / total, size)
    return float(fdtrc(size, freedom, statistic / total))


def _p_without_slope(sweep: Sweep, sides: list[_Side], level: _Line | None) -> float | None:
    """Where the classes lie apart, an ever steeper line loses nothing; failing that, only the level is tested."""
    positives, negatives = sides[0].log_odds, sides[1].log_odds
    if sweep.is_simple and (positives[0] > negatives[-1] or positives[-1] < negatives[0]):
        return math.exp(-_line_at(sides, _PERFECT).loss)
    return None if level is None else _joint_p(sweep, sides, level, 1)
