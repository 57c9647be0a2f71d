"""How far each case pulls the area under a curve. Every interval and test of an area is made from these pulls."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cutline.stats import intervals
from cutline.stats.cases import BLOCK, Cases, Floats, Ints, is_fewer, sum_of_products, sum_of_squares
from cutline.stats.ranked import Ranked
from cutline.stats.sweep import Sweep
from cutline.work.parallel import each


class Steps(NamedTuple):
    """One entry for each distinct score among the positives, ascending. All are numbers of rows."""

    tied: Ints  # positives with this score
    tp: Ints  # positives at or above it
    below: Ints  # negatives under it
    through: Ints  # negatives at or under it


class Runs(NamedTuple):
    """A value for each of a class's rows, held once for the neighbours that share it."""

    values: Floats
    ends: Ints | None = None  # the row after each run, rising; None where each row has its own value

    def between(self, start: int, stop: int) -> Floats:
        """The value of each of these rows."""
        if self.ends is None:
            return self.values[start:stop]
        first, last = self.ends.searchsorted([start + 1, stop])
        lengths = np.diff(self.ends[first : last + 1].clip(max=stop), prepend=start)
        return np.repeat(self.values[first : last + 1], lengths)

    def for_rows(self) -> Floats:
        return self.values if self.ends is None else self.between(0, self.ends[-1])

    def summed(self, side: Ranked, term: Callable[[Cases, Floats], float]) -> float:
        """The total of `term` over blocks of rows, so that no array as long as the class is made."""
        rows = len(side.scores)

        def block_term(start: int) -> float:
            stop = min(start + BLOCK, rows)
            return term(side.cases.take(slice(start, stop)), self.between(start, stop))

        return sum(each(block_term, range(0, rows, BLOCK), rows))

    def centred(self, side: Ranked) -> "Runs":
        total = self.summed(side, lambda cases, values: float(cases.weighted(values).sum()))
        return Runs(self.values - total / side.total, self.ends)


class Pulls(NamedTuple):
    """For each row of a sweep: what the figure would gain if the row's whole class were like it, to first order."""

    value: float
    positives: Runs
    negatives: Runs

    def spreads(self, sweep: Sweep) -> tuple[float, float]:
        """The variance of the pulls within each class."""
        positives, negatives = sweep.sides
        return (
            self.positives.summed(positives, Cases.weighted_squares) / positives.total,
            self.negatives.summed(negatives, Cases.weighted_squares) / negatives.total,
        )

    def variance(self, sweep: Sweep) -> float:
        """Of the figure: DeLong's for independent cases, and Obuchowski's for clusters."""
        first, second = class_scales(sweep)
        positives, negatives = sweep.sides
        if not sweep.is_clustered:
            variance = first**2 * self.positives.summed(positives, Cases.variance)
            return variance + second**2 * self.negatives.summed(negatives, Cases.variance)
        terms = [
            positives.cases.unit_terms(self.positives.for_rows()),
            negatives.cases.unit_terms(self.negatives.for_rows()),
        ]
        shared = min(map(len, terms))
        variance = first**2 * sum_of_squares(terms[0]) + second**2 * sum_of_squares(terms[1])
        variance += 2 * first * second * sum_of_products(terms[0][:shared], terms[1][:shared])
        return max(variance, 0.0)


def class_scales(sweep: Sweep) -> tuple[float, float]:
    """What turns each class's pulls into influence values whose variance is unbiased."""
    first, second = (math.sqrt(intervals.unbiasing(side.even_units)) / side.total for side in sweep.sides)
    return first, second


def freedom(sweep: Sweep) -> float:
    """The independent units less one; fewer where they are uneven, or where one class is in few of them."""
    if sweep.is_simple:
        return math.inf
    first, second = (side.even_units for side in sweep.sides)
    if not sweep.is_clustered:
        uneven = any(is_fewer(side.even_units, side.real_total) for side in sweep.sides)
        return intervals.freedom_of(4 / (1 / first + 1 / second)) if uneven else math.inf
    positives, negatives = (side.cases.unit_terms(np.ones(len(side.scores))) > 0 for side in sweep.sides)
    shared = min(len(positives), len(negatives))
    clusters = positives.sum() + negatives.sum() - (positives[:shared] & negatives[:shared]).sum()
    return intervals.freedom_of(min(float(clusters), 4 / (1 / first + 1 / second)))


def steps(sweep: Sweep, start: int = 0, stop: int | None = None) -> Steps:
    """For `sweep.positives[start:stop]`, which must not split a tie."""
    block = sweep.positives[start:stop]
    first = np.flatnonzero(np.append(True, block[1:] != block[:-1]))
    levels = block[first]
    offset = sweep.negatives.searchsorted(levels[0])
    near = sweep.negatives[offset : sweep.negatives.searchsorted(levels[-1], "right") + 1]
    below = near.searchsorted(levels)
    through = below.copy()
    if len(near):
        shared = np.flatnonzero(near.take(below, mode="clip") == levels)
        through[shared] = near.searchsorted(levels[shared], "right")
    return Steps(
        np.diff(first, append=len(block)), len(sweep.positives) - start - first, below + offset, through + offset
    )


class Corners(NamedTuple):
    """The ROC curve's rates at each of its steps."""

    steps: Steps
    found: Floats  # the share of positives at or above the score
    rise: Floats  # the share of positives with the score
    alarmed: Floats  # the share of negatives at or above it
    passed: Floats  # the share of negatives above it

    @classmethod
    def of(cls, sweep: Sweep) -> "Corners":
        rows, (positives, negatives) = steps(sweep), sweep.sides
        found = positives.amount_of(rows.tp) / positives.total
        rise = found.copy()
        rise[:-1] -= found[1:]
        alarmed = negatives.amount_of(len(negatives.scores) - rows.below) / negatives.total
        passed = negatives.amount_of(len(negatives.scores) - rows.through) / negatives.total
        return cls(rows, found, rise, alarmed, passed)

    def for_positives(self, values: Floats) -> Runs:
        return Runs(values, None if len(values) == self.steps.tp[0] else np.cumsum(self.steps.tied))


def placements(sweep: Sweep, corners: Corners) -> Pulls:
    """DeLong's: the share of the other class that each case is rightly ranked against, less the AUC."""
    beaten = 1 - (corners.alarmed + corners.passed) / 2
    auc = min(sum_of_products(corners.rise, beaten), 1.0) if beaten[0] < 1 else 1.0
    beaten -= auc
    # Negatives come in runs: those under a step, then those tied with it.
    above = np.append(corners.found, 0) - auc
    below, through = corners.steps.below, corners.steps.through
    if (ties := np.flatnonzero(through > below)).size:
        above = np.insert(above, ties + 1, above[ties + 1] + corners.rise[ties] / 2)
        below = np.insert(below, ties + 1, through[ties])
    negatives = _between(above, below, len(sweep.negatives))
    return Pulls(auc, corners.for_positives(beaten), negatives)


def precision_pulls(sweep: Sweep, corners: Corners, prevalence: float | None = None) -> Pulls:
    """On average precision. At a supposed prevalence the size of each class is fixed, so its pulls average 0."""
    share = sweep.positive_total / sweep.total if prevalence is None else prevalence
    hits, alarms = share * corners.found, (1 - share) * corners.alarmed
    called = hits + alarms
    precision = hits / called
    value = min(sum_of_products(corners.rise, precision), 1.0) if alarms[0] else 1.0
    # A case moves the precision at every positive's score that it reaches.
    positives = corners.for_positives(precision - value + np.cumsum(corners.rise * share * (1 - precision) / called))
    # One negative among the first few weighs too much for a slope, so its effect is that of leaving it out.
    one = np.minimum((1 - share) / sweep.sides[1].even_units, alarms)
    reached = np.append(0, np.cumsum(corners.rise * precision / (called - one))) * (share - 1)
    negatives = _between(reached, corners.steps.below, len(sweep.negatives))
    if prevalence is not None:
        positives, negatives = positives.centred(sweep.sides[0]), negatives.centred(sweep.sides[1])
    return Pulls(value, positives, negatives)


def _between(values: Floats, edges: Ints, length: int) -> Runs:
    """Each value in turn, up to the next edge."""
    return Runs(values, np.append(edges, length))
