"""Corrections for probabilities, and what they give on cases that they were not fitted to."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from cutline.stats import calibration_fit
from cutline.stats.cases import Cases, Floats, Ints, Mask
from cutline.stats.estimate import Estimate
from cutline.stats.intervals import SEED
from cutline.stats.shares import mean_of
from cutline.stats.sweep import Sweep

Method = Literal["logistic", "isotonic"]

_FOLDS = 10
_FOLDS_OF_MANY, _MANY = 3, 100_000  # so many rows settle a correction, whatever share of them it is fitted to


@dataclass(frozen=True)
class Logistic:
    """A straight line through the log-odds."""

    intercept: float
    slope: float
    floor: float  # probabilities are first kept this far from 0 and 1

    def __call__(self, probabilities: Floats) -> Floats:
        kept = probabilities.clip(self.floor, 1 - self.floor)
        with np.errstate(divide="ignore", over="ignore"):
            odds_against = np.exp(-self.intercept) * ((1 - kept) / kept) ** self.slope
        return np.asarray(1 / (1 + odds_against))


@dataclass(frozen=True, eq=False)
class Isotonic:
    """The best curve that never falls: level steps, joined by straight lines."""

    given: Floats
    corrected: Floats

    def __call__(self, probabilities: Floats) -> Floats:
        return np.asarray(np.interp(probabilities, self.given, self.corrected))


Correction = Logistic | Isotonic


class HeldOut(NamedTuple):
    sweep: Sweep  # of the corrected probabilities, each from the folds that its case is not in
    gain: Estimate  # by how much they lower the Brier score
    folds: int


def fitted(sweep: Sweep, method: Method) -> Correction | None:
    """For the probability of the positive class. None where none fits best."""
    if method == "isotonic":
        return _isotonic(sweep) if sweep.has_both_classes else None
    line = calibration_fit.line_of(sweep)
    return None if line is None else Logistic(*line)


def cross_validated(sweep: Sweep, method: Method) -> HeldOut:
    """A fold for which no correction can be fitted keeps its probabilities."""
    count = _FOLDS if sweep.rows < _MANY else _FOLDS_OF_MANY
    scores, is_positive, cases = _rows_of(sweep)
    rows, folds, cases = _dealt(cases, len(scores), count)
    scores, is_positive = scores[rows], is_positive[rows]
    given = scores + sweep.low_is_positive
    corrected = given.copy()
    for fold in range(count):
        held_out = folds == fold
        positives, negatives = is_positive & ~held_out, ~is_positive & ~held_out
        rest = Sweep(
            scores[positives], scores[negatives], sweep.low_is_positive, cases.take(positives), cases.take(negatives)
        )
        if correction := fitted(rest, method):
            corrected[held_out] = correction(given[held_out])
    gains = (is_positive - given) ** 2 - (is_positive - corrected) ** 2
    return HeldOut(Sweep.of(corrected, is_positive, cases=cases), mean_of(gains, cases), count)


def _rows_of(sweep: Sweep) -> tuple[Floats, Mask, Cases]:
    """The positives and then the negatives, each sorted, so that the file's order of rows plays no part."""
    scores = np.concatenate([sweep.positives, sweep.negatives])
    return scores, np.arange(len(scores)) < len(sweep.positives), sweep.positive_cases.joined(sweep.negative_cases)


def _dealt(cases: Cases, size: int, count: int) -> tuple[Ints, Ints, Cases]:
    """Rows, their folds and their cases. A cluster stays whole; a row of several independent cases is shared out."""
    random = np.random.default_rng(SEED)
    if cases.clusters is not None:
        used, owners = np.unique(cases.clusters, return_inverse=True)
        return np.arange(size), random.permutation(len(used))[owners] % count, cases
    if cases.counts is None:
        return np.arange(size), random.permutation(size) % count, cases
    shares = random.multinomial(cases.counts, np.full(count, 1 / count))
    rows, folds = np.nonzero(shares)
    return rows, folds, replace(cases.take(rows), counts=shares[rows, folds])


def _isotonic(sweep: Sweep) -> Isotonic:
    from scipy.optimize import isotonic_regression

    scores, is_positive, cases = _rows_of(sweep)
    levels, places = np.unique(scores, return_inverse=True)
    totals = cases.weigh_by(places, len(levels))
    found = isotonic_regression(cases.weigh_by(places, len(levels), is_positive.astype(float)) / totals, weights=totals)
    ends = np.union1d(found.blocks[:-1], found.blocks[1:] - 1)
    return Isotonic(levels[ends] + sweep.low_is_positive, found.x[ends].clip(0, 1))
