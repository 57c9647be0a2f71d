"""The whole matrix when one class of several is called by a threshold on its own score."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cutline.stats import optimism
from cutline.stats.cases import PLAIN, Amounts, Cases, Codes, Floats, Ints
from cutline.stats.estimate import Estimate
from cutline.stats.matrix import Matrix
from cutline.stats.resampling import Resamples
from cutline.stats.rules import ChosenCut
from cutline.stats.sorting import sorted_with_order, stable_order
from cutline.stats.spread import CellSpread
from cutline.stats.sweep import Sweep
from cutline.work.memo import once, spend

_BLOCK = 1 << 20  # scores copied at a time
_ROUNDING = 1e-9
_RESAMPLED_CUTS = 400


@dataclass(frozen=True, eq=False)
class RestOfMatrix:
    """A case that misses the threshold goes to its best other class, so it can be in one of only two cells."""

    chosen: int
    size: int
    scores: Floats  # for the chosen class, ascending, which is the order of the next two
    fallback: Codes  # each row's cell when it misses the threshold
    cases: Cases

    @classmethod
    def of(cls, truth: Codes, class_scores: Floats, chosen: int, cases: Cases = PLAIN) -> "RestOfMatrix":
        rows, size = class_scores.shape
        cells = truth.astype(np.int32) * size
        step = max(1, _BLOCK // size)
        for start in range(0, rows, step):
            block = class_scores[start : start + step].copy()
            block[:, chosen] = -np.inf
            cells[start : start + step] += block.argmax(axis=1)
        scores, order = sorted_with_order(class_scores[:, chosen])
        made = cls(chosen, size, scores, cells[order], cases.take(order))
        _ = made._running  # now, so that the first drag does not wait for it
        return made

    def matrix_at(self, threshold: float, classes: Sequence[str]) -> Matrix:
        spared = int(self.scores.searchsorted(threshold))
        if self.cases.clusters is not None:
            spend(len(self.scores))
            actual, predicted = np.divmod(self.fallback, self.size)
            predicted[spared:] = self.chosen
            return Matrix.tally(classes, actual, predicted, self.cases)
        counts, *weighted = (self._cells(running, spared) for running in self._running)
        if not weighted:
            return Matrix(tuple(classes), counts)
        return Matrix(tuple(classes), counts, weighted[0], CellSpread.of_squares(weighted[1]))

    def cheapest_cut(self, sweep: Sweep, prices: Floats) -> ChosenCut:
        """The strictest of the cuts with the least total cost. `sweep` is the chosen class's."""
        first = self._cheapest(prices)
        tp, fp = sweep.cuts_at(np.array([self.scores[first] if first < len(self.scores) else np.inf]))
        return ChosenCut(tp.item(), fp.item(), sweep.threshold_for(tp.item(), fp.item()))

    def corrected_cost(self, apparent: Estimate, prices: Floats) -> Estimate:
        """What the cheapest cut would cost on new cases, from its cost on these."""
        if apparent.value is None:
            return apparent
        rows, real = len(self.scores), self._cheapest(prices)
        firsts = self.scores.searchsorted(self.scores[:: max(1, rows // _RESAMPLED_CUTS)])
        firsts = np.unique(np.append(firsts, [real, rows]))
        stretches = np.repeat(np.arange(len(firsts)), np.diff(firsts, append=rows))
        resamples = Resamples.of(self.cases, rows, optimism.RESAMPLES)
        extra = resamples.totals(stretches, len(firsts), self._extra_costs(prices))[:, ::-1].cumsum(axis=1)[:, ::-1]
        drawn = resamples.times @ extra
        # Of equally cheap cuts, the middle one, as a threshold would fall.
        ties = np.cumsum(drawn <= drawn.min(axis=1, keepdims=True) + _ROUNDING * np.abs(extra).max(), axis=1)
        chosen = np.argmax(2 * ties >= ties[:, -1:], axis=1)
        beyond = extra[:, chosen].T - extra[:, firsts.searchsorted(real)]
        return optimism.cost_on_new_cases(
            apparent, resamples, beyond, resamples.totals(stretches, len(firsts)).sum(axis=1)
        )

    def _extra_costs(self, prices: Floats) -> Floats:
        """Of giving each row the chosen class in place of its best other."""
        return np.asarray((prices[:, [self.chosen]] - prices).ravel()[self.fallback])

    def _cheapest(self, prices: Floats) -> int:
        """The first row that the cheapest cut calls."""
        extra = self.cases.weighted(self._extra_costs(prices))
        firsts = np.flatnonzero(np.diff(self.scores, prepend=-np.inf, append=np.inf))[::-1]
        totals = np.append(0, np.cumsum(extra[::-1]))[len(extra) - firsts]
        # Rounding must not break a tie.
        return int(firsts[np.argmax(totals <= totals.min() + _ROUNDING * np.abs(extra).max())])

    @once
    def _keys(self) -> tuple[Ints, Ints, Ints]:
        """Each row's cell x the number of rows + its rank, sorted; the cells that have rows; and where each begins."""
        order = stable_order(self.fallback)
        sizes = np.bincount(self.fallback)
        cells = np.flatnonzero(sizes)
        keys = self.fallback[order].astype(np.int64) * len(order) + order
        return keys, cells, np.append(0, np.cumsum(sizes[cells]))

    @once
    def _running(self) -> list[Amounts | None]:
        """Totals along the keys: of real cases (None where they are the rows), then of weights and their squares."""
        keys = self._keys[0]
        if self.cases.is_plain:
            return [None]
        cases = self.cases.take(keys % len(keys))
        parts: list[Amounts | None] = [cases.counts]
        if cases.weights is not None:
            parts += [cases.mass, cases.weighted(cases.weights)]
        return [None if part is None else np.append(0, np.cumsum(part)) for part in parts]

    def _cells(self, running: Amounts | None, spared: int) -> Amounts:
        keys, cells, edges = self._keys
        splits: Amounts = keys.searchsorted(cells * len(keys) + spared)
        if running is not None:
            splits, edges = running[splits], running[edges]
        table = np.zeros((self.size, self.size), splits.dtype)
        table.flat[cells] = splits - edges[:-1]
        table[:, self.chosen] = np.bincount(cells // self.size, edges[1:] - splits, self.size)
        return table
