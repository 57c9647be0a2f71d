"""How the weighted cells of a matrix would vary between samples, where its cases have weights or clusters."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from cutline.stats.cases import Cases, Codes, Floats, Mask, sum_of_squares
from cutline.work.memo import once

CellValues = Callable[[Codes, Codes], Floats]  # a value for each cell, given its row and column

_MOST_DENSE_CELLS = 36


@dataclass(frozen=True, eq=False)
class CellSpread:
    """Independent units, each putting some weight in some cells. The arrays have an entry for each such weight.

    Only sums of squares matter, so a few made-up units stand for any number of real ones.
    """

    unit: Codes
    actual: Codes
    predicted: Codes
    weight: Floats
    clustered: bool

    @classmethod
    def tally(cls, size: int, actual: Codes, predicted: Codes, cases: Cases) -> "CellSpread":
        cells, ones = actual.astype(np.intp) * size + predicted, np.ones(len(actual))
        if cases.clusters is None:
            squares = np.bincount(cells, cases.unit_terms(ones) ** 2, size * size).astype(np.float64)
            return cls.of_squares(squares.reshape(size, size))
        if size * size > _MOST_DENSE_CELLS:
            return cls(cases.clusters, actual, predicted, cases.weighted(ones), clustered=True)
        places = cases.clusters.astype(np.intp) * size * size + cells
        length = (int(cases.clusters.max(initial=0)) + 1) * size * size
        totals = cases.weigh_by(places, length).reshape(-1, size * size)
        return cls.of_products(totals.T @ totals, size)

    @classmethod
    def of_squares(cls, squares: Floats) -> "CellSpread":
        """For independent cases, from each cell's sum of squared weights."""
        actual, predicted = np.nonzero(squares > 0)
        return cls(np.arange(len(actual)), actual, predicted, np.sqrt(squares[actual, predicted]), clustered=False)

    @classmethod
    def of_products(cls, products: Floats, size: int) -> "CellSpread":
        """For clusters, from the sum over them of each cell's weight times each other's."""
        scales, directions = np.linalg.eigh(products)
        weights = directions.T * np.sqrt(np.maximum(scales, 0))[:, None]
        weights[:, products.diagonal() <= 0] = 0
        unit, actual, predicted = np.indices((size * size, size, size)).reshape(3, -1)
        return cls(unit, actual, predicted, weights.ravel(), clustered=True)

    def squares(self, values: CellValues) -> float:
        """The sum over units of their squared weighted totals of `values`."""
        return sum_of_squares(np.bincount(self.unit, self.weight * values(self.actual, self.predicted)).astype(float))

    def products(self) -> Floats:
        """Of a matrix of two classes: the sum over units of each of the four cells' weights times each other's."""
        places = self.unit.astype(np.intp) * 4 + self.actual * 2 + self.predicted
        totals = np.bincount(places, self.weight, (int(self.unit.max(initial=0)) + 1) * 4).reshape(-1, 4)
        return np.asarray(totals.T @ totals, dtype=np.float64)

    def around(self, index: int, is_filled: Mask) -> "CellSpread":
        """Of this class against all others together. It adds up only the units that the class has a part in."""
        own = np.flatnonzero((self.actual == index) | (self.predicted == index))
        units, places = np.unique(self.unit[own], return_inverse=True)
        cells = 4 * places + 2 * (self.actual[own] != index) + (self.predicted[own] != index)
        totals = np.bincount(cells, self.weight[own], 4 * len(units)).astype(np.float64).reshape(-1, 4)
        wholes, squares = self._unit_totals
        totals[:, -1] = wholes[units] - totals.sum(axis=1)
        products = totals.T @ totals
        products[-1, -1] += squares - sum_of_squares(wholes[units])  # the others are all true negatives
        products *= np.outer(is_filled, is_filled)  # or rounding would leave a trace in an empty cell
        return replace(CellSpread.of_products(products, 2), clustered=self.clustered)

    @once
    def _unit_totals(self) -> tuple[Floats, float]:
        """Each unit's weight, and the sum of their squares."""
        totals = np.bincount(self.unit, self.weight).astype(np.float64)
        return totals, sum_of_squares(totals)

    def recoded(self, places: Codes) -> "CellSpread":
        """With each class moved to its entry in `places`, or dropped at -1."""
        actual, predicted = places[self.actual], places[self.predicted]
        kept = (actual >= 0) & (predicted >= 0)
        return CellSpread(self.unit[kept], actual[kept], predicted[kept], self.weight[kept], self.clustered)

    def transposed(self) -> "CellSpread":
        return replace(self, actual=self.predicted, predicted=self.actual)
