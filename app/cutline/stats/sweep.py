"""Each class's scores sorted once. The counts at any threshold, and every curve, follow from them."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from cutline.stats.cases import BLOCK, PLAIN, Amounts, Cases, Floats, Ints, Mask
from cutline.stats.cluster_products import ClusterProducts
from cutline.stats.matrix import Matrix, Outcomes, WeightedOutcomes
from cutline.stats.ranked import Ranked
from cutline.stats.sorting import sort_each, sorted_with_order
from cutline.stats.spread import CellSpread
from cutline.work.memo import once, spend
from cutline.work.parallel import each

_SURE_DIGITS = 12  # up to so many, NumPy’s rounding errs by under a thousandth of the last
_EXACT_POWERS = 22  # of ten, as floats


class Cuts(NamedTuple):
    """How much of each class is called positive, from the strictest threshold to the laxest. Weighted."""

    tp: Amounts
    fp: Amounts


@dataclass(frozen=True, eq=False)
class Sweep:
    """`positives` and `negatives` ascend towards the positive class; where low scores mean it, they are negated.

    Thresholds are always in the file's units: a score at or above one gets the class that high scores point to.
    """

    positives: Floats
    negatives: Floats
    low_is_positive: bool = False
    positive_cases: Cases = PLAIN
    negative_cases: Cases = PLAIN

    @classmethod
    def of(cls, score: Floats, is_positive: Mask, low_is_positive: bool = False, cases: Cases = PLAIN) -> "Sweep":
        masks = [is_positive, ~is_positive]
        if cases.is_plain:
            parts = each(lambda chosen: _chosen(score, chosen, low_is_positive), masks, len(score))
            sort_each(parts)
            return cls(parts[0], parts[1], low_is_positive)

        def ranked(chosen: Mask) -> tuple[Floats, Cases]:
            ordered, rows = sorted_with_order(-score if low_is_positive else score, chosen)
            return ordered, cases.take(rows)

        positives, negatives = each(ranked, masks, len(score))
        return cls(positives[0], negatives[0], low_is_positive, positives[1], negatives[1])

    @classmethod
    def with_rows(
        cls, score: Floats, is_positive: Mask, low_is_positive: bool = False, cases: Cases = PLAIN
    ) -> tuple["Sweep", Ints, Ints]:
        """Also the row that each of its positives, and each of its negatives, came from."""
        ranked = partial(sorted_with_order, -score if low_is_positive else score)
        (positives, first), (negatives, second) = each(ranked, [is_positive, ~is_positive], len(score))
        return cls(positives, negatives, low_is_positive, cases.take(first), cases.take(second)), first, second

    def __len__(self) -> int:
        """The real cases."""
        return sum(side.real_total for side in self.sides)

    @property
    def rows(self) -> int:
        return len(self.positives) + len(self.negatives)

    @once
    def sides(self) -> tuple[Ranked, Ranked]:
        return Ranked(self.positives, self.positive_cases), Ranked(self.negatives, self.negative_cases)

    @property
    def positive_total(self) -> float:
        return self.sides[0].total

    @property
    def negative_total(self) -> float:
        return self.sides[1].total

    @property
    def total(self) -> float:
        return self.positive_total + self.negative_total

    @property
    def is_simple(self) -> bool:
        return self.positive_cases.is_simple

    @property
    def is_weighted(self) -> bool:
        return self.positive_cases.weights is not None

    @property
    def is_clustered(self) -> bool:
        return self.positive_cases.clusters is not None

    @property
    def unweighted(self) -> "Sweep":
        """The same, with amounts in real cases."""
        return self._without_weights if self.is_weighted else self

    @property
    def has_both_classes(self) -> bool:
        return bool(len(self.positives) and len(self.negatives))

    @property
    def extent(self) -> tuple[float, float]:
        """The lowest and highest score, in the file's units."""
        ends = [float(part[end]) for part in (self.positives, self.negatives) if len(part) for end in (0, -1)]
        return (-max(ends), -min(ends)) if self.low_is_positive else (min(ends), max(ends))

    def cuts_at(self, thresholds: Floats) -> Cuts:
        """In the order of `thresholds`."""
        return self._above(-thresholds if self.low_is_positive else thresholds, inclusive=not self.low_is_positive)

    def rows_called(self, thresholds: Floats) -> list[Ints]:
        """Of the positives, and of the negatives."""
        levels = -thresholds if self.low_is_positive else thresholds
        return [side.rows_above(levels, inclusive=not self.low_is_positive) for side in self.sides]

    def outcomes_at(self, threshold: float) -> Outcomes:
        return Outcomes(*map(int, self.unweighted.weighted_outcomes_at(threshold)))

    def weighted_outcomes_at(self, threshold: float) -> WeightedOutcomes:
        tp, fp = self.cuts_at(np.array([threshold]))
        return self.outcomes(tp.item(), fp.item())

    def outcomes(self, tp: float, fp: float) -> WeightedOutcomes:
        return WeightedOutcomes(tp, self.positive_total - tp, fp, self.negative_total - fp)

    def matrix_at(self, threshold: float, positive: str, negative: str) -> Matrix:
        """With all that intervals need. After the first, it takes as long for any number of cases."""
        plain = self.outcomes_at(threshold).as_matrix(positive, negative)
        if self.is_simple:
            return plain
        rows = self._rows_called(threshold)
        if self.is_clustered:
            spread = CellSpread.of_products(self._cluster_products.at(sum(rows), plain.counts.ravel() > 0), 2)
        else:
            squares = [side.squares_of(called) for side, called in zip(self.sides, rows, strict=True)]
            spread = CellSpread.of_squares(np.array(squares))
        weighted = np.reshape(self.weighted_outcomes_at(threshold), (2, 2)) if self.is_weighted else None
        return replace(plain, weighted=weighted, spread=spread)

    def gap(self, tp: float, fp: float) -> tuple[float, float]:
        """The thresholds t with low < t <= high give these amounts. If low >= high, none does."""
        low, high = self._gaps(tp, fp)
        return float(low), float(high)

    def threshold_for(self, tp: float, fp: float) -> float:
        """The threshold with the fewest digits that gives exactly these amounts."""
        return shortest_between(*map(float, self._near_gaps(tp, fp)))

    def thresholds_for(self, cuts: Cuts) -> Floats:
        return all_shortest_between(*self._near_gaps(*cuts))

    def _gaps(self, tp: Amounts | float, fp: Amounts | float) -> tuple[Floats, Floats]:
        called, spared = np.full(np.shape(tp), np.inf), np.full(np.shape(tp), -np.inf)
        for side, amount in zip(self.sides, (tp, fp), strict=True):
            if len(side.scores):
                np.minimum(called, side.last_within(amount), out=called, where=amount > side.slack)
                np.maximum(spared, side.first_beyond(amount), out=spared, where=amount < side.total - side.slack)
        return (-called, -spared) if self.low_is_positive else (spared, called)

    def _near_gaps(self, tp: Amounts | float, fp: Amounts | float) -> tuple[Floats, Floats]:
        """Those beyond the outermost scores end a little way past them."""
        low, high = self._gaps(tp, fp)
        lowest, highest = self.extent
        margin = max((highest - lowest) / 100 or abs(highest) / 100 or 1, 4 * math.ulp(max(-lowest, highest)))
        return np.maximum(low, lowest - margin), np.minimum(high, highest + margin)

    def stepped(self, threshold: float, steps: int) -> float:
        """The threshold moved up or down past `steps` cases, or past the whole tie that they end in."""
        reach = max(1, abs(steps) * self.rows // len(self))
        calls_more = (steps < 0) != self.low_is_positive
        windows = []
        for side, called in zip(self.sides, self._rows_called(threshold), strict=True):
            edge = len(side.scores) - called
            windows.append(side.scores[max(0, edge - reach) : edge] if calls_more else side.scores[edge : edge + reach])
        near = np.sort(np.concatenate(windows))
        if not (steps and len(near)):
            return threshold
        passed = near[-reach:][:1] if calls_more else near[:reach][-1:]
        tp, fp = self._above(passed, inclusive=calls_more)
        return self.threshold_for(tp.item(), fp.item())

    def all_cuts(self) -> Cuts:
        """One for each distinct score, after the one that calls nobody positive."""
        levels = np.unique(np.concatenate([self.positives, self.negatives]), sorted=True)
        tp, fp = self._above(levels, inclusive=True)
        return Cuts(np.append(tp, 0)[::-1], np.append(fp, 0)[::-1])

    def thinned_cuts(
        self, points: int = 750, tp_range: tuple[float, float] = (0, 1), fp_range: tuple[float, float] = (0, 1)
    ) -> Cuts:
        """Real cuts, so close that neither rate moves by more than 1/points of its range between two of them.

        The ranges are the shares of each class that are in view. Both ends of a tie are kept.
        """
        picked = []
        for side, (start, stop) in zip(self.sides, (tp_range, fp_range), strict=True):
            if len(side.scores):
                # Precision swings widely over the first few cases, so they are sampled more densely.
                first_few = np.geomspace(side.total / side.real_total, side.total, points // 4)
                picked.append(side.last_within(np.append(np.linspace(start, stop, points) * side.total, first_few)))
        levels = np.unique(np.concatenate(picked), sorted=True)
        at, past = self._above(levels, inclusive=True), self._above(levels, inclusive=False)
        tp = np.concatenate([[0, self.positive_total], at.tp, past.tp])
        fp = np.concatenate([[0, self.negative_total], at.fp, past.fp])
        first = np.unique(tp + fp, return_index=True)[1]
        return Cuts(tp[first], fp[first])

    def _above(self, levels: Floats, inclusive: bool) -> Cuts:
        return Cuts(*(side.above(levels, inclusive) for side in self.sides))

    def _rows_called(self, threshold: float) -> list[int]:
        return [rows.item() for rows in self.rows_called(np.array([threshold]))]

    @once
    def _without_weights(self) -> "Sweep":
        positive_cases, negative_cases = self.positive_cases.unweighted(), self.negative_cases.unweighted()
        return replace(self, positive_cases=positive_cases, negative_cases=negative_cases)

    @once
    def _cluster_products(self) -> ClusterProducts:
        spend(2 * self.rows)
        return ClusterProducts.of(*self.sides)


def _chosen(score: Floats, chosen: Mask, negated: bool) -> Floats:
    part = np.empty(np.count_nonzero(chosen))
    filled = 0
    for start in range(0, len(score), BLOCK):
        block = score[start : start + BLOCK].compress(chosen[start : start + BLOCK])
        part[filled : filled + len(block)] = -block if negated else block
        filled += len(block)
    return part


def shortest_between(low: float, high: float) -> float:
    """The number t with the fewest digits and low < t <= high; of several, the most central."""
    coarsest = -math.floor(math.log10(max(abs(low), abs(high)) or 1)) - 1
    for places in range(max(coarsest, -307), coarsest + 17):
        for candidate in (round(low / 2 + high / 2, places), round(high, places)):
            if low < candidate <= high:
                return candidate + 0.0
    return high


def all_shortest_between(low: Floats, high: Floats) -> Floats:
    """`shortest_between` for many pairs. Those that need very many digits, or powers of ten, are left to it."""
    found = np.empty(len(low))
    size, middle = np.maximum(np.abs(low), np.abs(high)), low / 2 + high / 2
    is_left = np.ones(len(low), bool)
    rows = np.flatnonzero(size < 10.0**_SURE_DIGITS)
    for places in range(-_SURE_DIGITS - 1, _EXACT_POWERS + 1):
        rows = rows[size[rows] < 10.0 ** (_SURE_DIGITS - places)]
        for near in (middle, high):
            candidate = _rounded(near[rows], places)
            fits = (low[rows] < candidate) & (candidate <= high[rows])
            found[rows[fits]], is_left[rows[fits]] = candidate[fits] + 0.0, False
            rows = rows[~fits]
    found[is_left] = list(map(shortest_between, low[is_left].tolist(), high[is_left].tolist()))
    return found


def _rounded(values: Floats, places: int) -> Floats:
    """As Python rounds. NumPy scales first, which may tip a value that is almost halfway."""
    rounded = values.round(places)
    halfway = np.flatnonzero(np.abs(values - rounded) > 0.499 * 10.0**-places)
    rounded[halfway] = [round(value, places) for value in values[halfway].tolist()]
    return rounded
