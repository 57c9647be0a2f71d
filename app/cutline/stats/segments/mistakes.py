"""Whether a segment has more mistakes than the same classes have elsewhere."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutline.stats import intervals
from cutline.stats.cases import Cases, Codes, Floats, Mask
from cutline.stats.estimate import Estimate
from cutline.stats.shares import share_of
from cutline.work.memo import once


class Contrast(NamedTuple):
    cases: int
    wrong: Estimate
    elsewhere: float  # the share that would be wrong if each class did as it does outside the segment

    @property
    def gap(self) -> float:
        return (self.wrong.value or 0) - self.elsewhere


@dataclass(frozen=True, eq=False)
class Mistakes:
    actual: Codes
    wrong: Mask
    cases: Cases

    def take(self, rows: Codes | Mask) -> "Mistakes":
        return Mistakes(self.actual[rows], self.wrong[rows], self.cases.take(rows))

    @once
    def expected(self) -> Floats:
        """For each row, the share of its class that is wrong."""
        return self._class_means(self.wrong)

    @once
    def excess(self) -> Floats:
        return self.wrong - self.expected

    @once
    def spread(self) -> Floats:
        """The variance of each row's excess, if the model is even."""
        return self.expected * (1 - self.expected)

    def contrast(self, inside: Mask) -> Contrast:
        size, own = int(self.actual.max()) + 1, self.take(inside)
        cells = (2 * self.actual.astype(np.intp) + inside) * 2 + self.wrong
        outer, inner = self.cases.weigh_by(cells, 4 * size).reshape(size, 2, 2).transpose(1, 0, 2)
        rest = np.where(outer.any(axis=1, keepdims=True), outer, inner)  # a class found only here shows no gap
        rates = rest[:, 1] / np.maximum(rest.sum(axis=1), np.finfo(float).tiny)
        elsewhere = float(np.average(rates, weights=inner.sum(axis=1)))
        return Contrast(own.cases.real_total(len(own.wrong)), share_of(own.wrong, own.cases).estimate(), elsewhere)

    def p_worse(self, inside: Mask) -> float:
        """Mantel and Haenszel's test over the classes, one-sided, with a binomial tail since mistakes can be few."""
        if not inside.any():
            return 1.0
        own, lever = self.cases.take(inside), inside - self._class_means(inside)
        total, rows = float(self.cases.weighted(lever * self.excess).sum()), int(inside.sum())
        variance = Cases(self.cases.weights, self.cases.counts).variance(lever * np.sqrt(self.spread))
        if not self.cases.is_simple:
            variance = max(variance, self.cases.variance(lever * self.excess))
        if own.is_uneven(rows):
            variance *= intervals.for_few_units(own.even_units(rows))
        if total <= 0 or variance <= 0:
            return 1.0
        rate, weight = own.average(self.expected[inside]), own.weighted_total(rows)
        trials = rate * (1 - rate) * weight**2 / variance
        hits = min(rate + total / weight, 1.0) * trials
        p = intervals.binomial_tail(hits, trials - hits, rate)
        return 1.0 if math.isnan(p) else p

    def _class_means(self, hit: Mask) -> Floats:
        size = int(self.actual.max(initial=0)) + 1
        misses, hits = self.cases.weigh_by(2 * self.actual.astype(np.intp) + hit, 2 * size).reshape(size, 2).T
        return np.asarray((hits / np.maximum(misses + hits, np.finfo(float).tiny))[self.actual])
