"""Costs that differ from case to case, for two classes. After one sort, a cut-off's cost takes as long at any size."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from cutline.stats import intervals, optimism, resampling
from cutline.stats.cases import Cases, Floats, Ints, Mask
from cutline.stats.costs import DRAWS, METHOD, PRIOR
from cutline.stats.estimate import Estimate
from cutline.stats.intervals import SEED
from cutline.stats.resampling import Resamples
from cutline.stats.rules import ChosenCut
from cutline.stats.sorting import stable_order
from cutline.stats.sweep import Sweep
from cutline.work.memo import once, spend

_ROUNDING = 1e-11  # of the sum of all that is at stake


@dataclass(frozen=True, eq=False)
class CaseCosts:
    """The arrays run through the sweep's positives and then its negatives."""

    sweep: Sweep
    if_flagged: Floats
    if_spared: Floats
    prevalence: float | None = None

    @classmethod
    def of(
        cls,
        score: Floats,
        is_positive: Mask,
        low_is_positive: bool,
        cases: Cases,
        costs: tuple[Floats, Floats],
        prevalence: float | None = None,
    ) -> "CaseCosts":
        """`costs` are each row's if it is flagged, and if it is not."""
        sweep, *rows = Sweep.with_rows(score, is_positive, low_is_positive, cases)
        order = np.concatenate(rows)
        found = cls(sweep, costs[0][order], costs[1][order], prevalence)
        _ = found._running, found._spared
        return found

    def beyond(self, flagging_all: bool) -> "CaseCosts":
        """Less what each case costs if all are flagged, or if none is."""
        base = self.if_flagged if flagging_all else self.if_spared
        return CaseCosts(self.sweep, self.if_flagged - base, self.if_spared - base, self.prevalence)

    def per_case(self, tp: ArrayLike, fp: ArrayLike) -> Floats:
        """At cuts that flag these amounts of each class."""
        positives, negatives = self.sweep.sides
        return self._of_rows(positives.rows_within(tp), negatives.rows_within(fp))

    def cheapest(self) -> ChosenCut:
        """Of equally cheap cut-offs the highest, as for every rule."""
        sweep = self.sweep
        levels = np.append(np.unique(np.concatenate([sweep.positives, sweep.negatives]), sorted=True), np.inf)
        rows = [side.rows_above(levels, inclusive=True) for side in sweep.sides]
        costs = self._of_rows(*rows)
        best = np.flatnonzero(costs <= costs.min() + _ROUNDING * np.abs(self._extra).sum())
        chosen = best[0 if sweep.low_is_positive else -1]
        tp, fp = (side.amount_of(called[chosen]).item() for side, called in zip(sweep.sides, rows, strict=True))
        return ChosenCut(tp, fp, sweep.threshold_for(tp, fp))

    def estimate(self, threshold: float) -> Estimate:
        """The cost per case. Its interval allows for half a unit more of the dearest kind, and of the cheapest."""
        rows = self.sweep.rows_called(np.array([threshold]))
        pools = self._pools
        spent, seen = _drawn(pools.costs(rows)[:, :, 0], pools.extreme_costs), pools.drawn_sizes
        draws = spent.sum(axis=0) / seen.sum(axis=0) if self.prevalence is None else self._shares @ (spent / seen)
        return intervals.percentile(self._of_rows(*rows).item(), draws, METHOD)

    def rechosen(self) -> optimism.Rechosen:
        """The cheapest cut-off of each resample."""
        cuts, called, costs = self._at_some_cuts
        resamples, best = self._pools.resamples, self.cheapest()
        choices = optimism.choices_by_merit(resamples, cuts, called, -(resamples.times @ costs))
        return optimism.judged(self.sweep, choices, np.array([best.tp, best.fp], dtype=np.float64))

    def corrected(self, apparent: Estimate, threshold: float) -> Estimate:
        """What the cheapest cut-off would cost on new cases, from its cost on these."""
        resamples, costs = self._pools.resamples, self._at_some_cuts[2]
        chosen = (resamples.times @ costs).argmin(axis=1)
        own = self._scales @ self._pools.costs(self.sweep.rows_called(np.array([threshold])))[:, :, 0]
        return optimism.cost_on_new_cases(
            apparent, resamples, costs[:, chosen].T - own, self._scales @ self._pools.sizes
        )

    def _of_rows(self, positives: Ints, negatives: Ints) -> Floats:
        """With so many rows of each class flagged."""
        running, middle = self._running, len(self.sweep.positives)
        found = running[middle] - running[middle - positives]
        return np.asarray(self._spared + found + running[-1] - running[self.sweep.rows - negatives])

    @once
    def _cases(self) -> Cases:
        return self.sweep.positive_cases.joined(self.sweep.negative_cases)

    @property
    def _shares(self) -> Floats:
        share = self.prevalence or self.sweep.positive_total / self.sweep.total
        return np.array([share, 1 - share])

    @property
    def _scales(self) -> Floats:
        """What one unit of each class's weight counts for in a figure per case."""
        return np.asarray(self._shares / [side.total or 1 for side in self.sweep.sides])

    def _parts(self, costs: Floats) -> Floats:
        """Each row's part of a cost per case."""
        return self._cases.weighted(costs) * np.repeat(self._scales, [len(side.scores) for side in self.sweep.sides])

    @property
    def _extra(self) -> Floats:
        return self._parts(self.if_flagged - self.if_spared)

    @once
    def _running(self) -> Floats:
        return np.append(0, np.cumsum(self._extra))

    @once
    def _spared(self) -> float:
        return float(self._parts(self.if_spared).sum())

    @once
    def _pools(self) -> "_Pools":
        spend(3 * self.sweep.rows)
        return _Pools(self._cases, len(self.sweep.positives), self.if_flagged, self.if_spared)

    @once
    def _at_some_cuts(self) -> tuple[Floats, Floats, Floats]:
        """The cuts that resamples choose among, with each pool's tp and fp there, and its cost."""
        cuts = self.sweep.thinned_cuts(optimism.POINTS)
        rows = [side.rows_within(amounts) for side, amounts in zip(self.sweep.sides, cuts, strict=True)]
        called = resampling.called_by_unit(self.sweep, cuts, optimism.RESAMPLES)[1]
        return np.array(cuts), called, np.einsum("c,cuk->uk", self._scales, self._pools.costs(rows))


class _Pools:
    """The independent units in a few hundred random pools, whose costs at any cut are found by binary search."""

    def __init__(self, cases: Cases, positives: int, if_flagged: Floats, if_spared: Floats) -> None:
        rows = len(if_flagged)
        self.resamples = pooled = Resamples.of(cases, rows, optimism.RESAMPLES)
        is_negative = np.arange(rows) >= positives
        self.sizes = pooled.totals(is_negative, 2).T
        self._spared = pooled.totals(is_negative, 2, if_spared).T
        order = stable_order(pooled.units)
        self._keys = pooled.units[order] * rows + pooled.rows[order]
        self._running = np.append(0, np.cumsum((pooled.weights * (if_flagged - if_spared)[pooled.rows])[order]))
        self._ends = np.arange(self.sizes.shape[1]) * rows + np.array([[positives], [rows]])
        self.extreme_costs, extreme_sizes = _extreme_units(cases, is_negative, if_flagged, if_spared)
        self.drawn_sizes = _drawn(self.sizes, extreme_sizes)

    def costs(self, flagged_rows: list[Ints]) -> Floats:
        """With so many rows of each class flagged: classes x pools x cuts."""
        ends = self._ends[:, :, None]
        last, first = (self._keys.searchsorted(keys) for keys in (ends, ends - np.array(flagged_rows)[:, None, :]))
        return np.asarray(self._spared[:, :, None] + self._running[last] - self._running[first])


def _extreme_units(cases: Cases, is_negative: Mask, if_flagged: Floats, if_spared: Floats) -> tuple[Floats, Floats]:
    """The costs and the sizes of the unit that could cost most and of the one that could cost least: classes x 2."""
    units = np.arange(len(is_negative)) if cases.clusters is None else cases.clusters
    one_each = Cases(cases.weights) if cases.clusters is None else cases
    mean = cases.average((if_flagged + if_spared) / 2)
    costs, sizes = [], []
    for sign, each in ((1, np.maximum(if_flagged, if_spared)), (-1, np.minimum(if_flagged, if_spared))):
        rows = np.flatnonzero(units == np.argmax(sign * one_each.weigh_by(units, 0, each - mean)))
        costs.append(one_each.take(rows).weigh_by(is_negative[rows], 2, each[rows]))
        sizes.append(one_each.take(rows).weigh_by(is_negative[rows], 2))
    return np.transpose(costs), np.transpose(sizes)


def _drawn(of_pools: Floats, of_extremes: Floats) -> Floats:
    """Each class's total in each draw."""
    times = _times(of_pools.shape[1])
    return np.array([times @ totals for totals in np.hstack([of_pools, of_extremes])])


@lru_cache(maxsize=1)
def _times(pools: int) -> Floats:
    """How much each pool, and then each extreme unit, counts in each draw."""
    return np.random.default_rng(SEED).gamma(np.append(np.ones(pools), [PRIOR, PRIOR]), size=(DRAWS, pools + 2))
