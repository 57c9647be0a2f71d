"""Whether probabilities can be taken at their word."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cutline.stats.cases import Floats
from cutline.stats.estimate import Estimate, undefined
from cutline.stats.ranked import Ranked
from cutline.stats.shares import Share, share_of
from cutline.stats.sweep import Sweep

_MOST_BINS, _FEWEST_IN_BIN = 10, 10
_RARE = 0.1
_FEWEST_TO_SHRINK = 200
_FEWEST_IN_LAST_BIN = 20


class Bin(NamedTuple):
    lowest: float
    highest: float
    cases: int  # real ones
    predicted: float  # the mean probability
    observed: Estimate


def bins(sweep: Sweep) -> list[Bin]:
    """About equally many real cases in each, by the probability of the positive class. Equal ones stay together."""
    real = sweep.unweighted
    cuts = real.thinned_cuts()
    edges = np.unique(np.abs((cuts.tp + cuts.fp)[:, None] - _wanted_edges(real)).argmin(axis=0))[::-1]
    parts = []
    for side, counted, called in zip(sweep.sides, real.sides, cuts, strict=True):
        stretches = pairwise((len(side.scores) - counted.rows_within(called[edges])).tolist())
        parts.append(
            [Ranked(side.scores[start:stop], side.cases.take(slice(start, stop))) for start, stop in stretches]
        )
    shift = float(sweep.low_is_positive)  # such scores are the negated probabilities of the other class
    return [_bin(found, others, shift) for found, others in zip(*parts, strict=True)]


def _wanted_edges(sweep: Sweep) -> Floats:
    """In cases from the top. With a rare class, bins shrink towards its end, or one would hold all that matters."""
    cases, rarer = len(sweep), min(sweep.positive_total, sweep.negative_total)
    count = max(min(_MOST_BINS, cases // _FEWEST_IN_BIN), 2)
    if rarer >= _RARE * cases or cases < _FEWEST_TO_SHRINK:
        return np.linspace(0, cases, count + 1)
    edges = np.append(0, np.geomspace(max(_FEWEST_IN_LAST_BIN, rarer / 5), cases, count))
    return edges if rarer == sweep.positive_total else cases - edges


def _bin(found: Ranked, others: Ranked, shift: float) -> Bin:
    sides, cases = (found, others), found.real_total + others.real_total
    ends = [float(side.scores[end]) + shift for side in sides if len(side.scores) for end in (0, -1)]
    mean = sum(float(side.cases.weighted(side.scores).sum()) for side in sides) / (found.total + others.total)
    return Bin(min(ends), max(ends), cases, mean + shift, _observed(found, others))


def _observed(found: Ranked, others: Ranked) -> Estimate:
    if found.cases.is_simple:
        return Share(found.real_total, found.real_total + others.real_total).estimate()
    is_positive = np.arange(len(found.scores) + len(others.scores)) < len(found.scores)
    return share_of(is_positive, found.cases.joined(others.cases)).estimate()


def mean_probability(sweep: Sweep) -> float:
    """Of the positive class."""
    total = sum(float(side.cases.weighted(side.scores).sum()) for side in sweep.sides)
    return total / sweep.total + sweep.low_is_positive


def observed_to_expected(sweep: Sweep) -> Estimate:
    """The positive cases for each one that the probabilities add up to. Its interval is that of the real share."""
    expected = mean_probability(sweep)
    if not expected > 0:
        return undefined("Every probability is 0.")
    return _observed(*sweep.sides).mapped(lambda share: share / expected)
