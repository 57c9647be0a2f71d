"""The confusion matrix, and one class's four outcomes in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cutline.stats.cases import PLAIN, Amounts, Cases, Codes, Floats, Ints, Mask, is_fewer
from cutline.stats.intervals import weighted_variance
from cutline.stats.shares import Share, effective_share
from cutline.stats.spread import CellSpread, CellValues
from cutline.text import formats
from cutline.text.problems import Problem
from cutline.work.memo import once

MOST_CLASSES = 2_000
MOST_CASES = 10**15  # every sum stays exact in float64
_BLOCK = 1 << 18  # rows tallied at a time, which spares a widened copy of them all


def rest_name(name: str) -> str:
    """What all the other classes are called together."""
    return f"not {name}"


def outcome_of(is_positive: bool, is_called: bool) -> str:
    """The field of `Outcomes` that a case counts towards."""
    return ("t" if is_positive == is_called else "f") + ("p" if is_called else "n")


class Outcomes(NamedTuple):
    """Real cases."""

    tp: int
    fn: int
    fp: int
    tn: int

    @property
    def total(self) -> int:
        return self.tp + self.fn + self.fp + self.tn

    @property
    def positives(self) -> int:
        return self.tp + self.fn

    @property
    def negatives(self) -> int:
        return self.fp + self.tn

    def as_matrix(self, positive: str, negative: str) -> "Matrix":
        return Matrix((positive, negative), np.array(self, dtype=np.int64).reshape(2, 2))


class WeightedOutcomes(NamedTuple):
    """What figures are made from. Without weights these are the real cases."""

    tp: float
    fn: float
    fp: float
    tn: float

    @property
    def total(self) -> float:
        return self.tp + self.fn + self.fp + self.tn

    @property
    def positives(self) -> float:
        return self.tp + self.fn

    @property
    def negatives(self) -> float:
        return self.fp + self.tn


@dataclass(frozen=True, eq=False)
class Matrix:
    """Actual classes in rows, predicted in columns. Never changed in place. Counts and totals are of real cases."""

    classes: tuple[str, ...]
    counts: Ints
    weighted: Floats | None = None  # under sampling weights
    spread: CellSpread | None = None  # under weights or clusters

    @classmethod
    def of(cls, classes: Sequence[str], counts: ArrayLike) -> "Matrix":
        """A matrix from outside, checked against the limits."""
        if len(classes) > MOST_CLASSES:
            raise Problem(f"A matrix can have at most {formats.count(MOST_CLASSES)} classes.")
        cells = np.array(counts, dtype=np.float64)
        if cells.sum() > MOST_CASES:
            raise Problem(f"A matrix can hold at most {formats.count(MOST_CASES)} cases.", "Check the digits.")
        return cls(tuple(classes), cells.astype(np.int64))

    @classmethod
    def tally(cls, classes: Sequence[str], actual: Codes, predicted: Codes, cases: Cases = PLAIN) -> "Matrix":
        size = len(classes)
        counts, weighted = np.zeros(size * size, dtype=np.int64), np.zeros(size * size)
        step = max(_BLOCK, counts.size)
        for start in range(0, len(actual), step):
            block = slice(start, start + step)
            cells, part = actual[block].astype(np.intp) * size + predicted[block], cases.take(block)
            counts += part.count_by(cells, counts.size)
            if cases.weights is not None:
                weighted += part.weigh_by(cells, counts.size)
        return cls(
            tuple(classes),
            counts.reshape(size, size),
            None if cases.weights is None else weighted.reshape(size, size),
            None if cases.is_simple else CellSpread.tally(size, actual, predicted, cases),
        )

    def __eq__(self, other: object) -> bool:
        if not (isinstance(other, Matrix) and self.classes == other.classes and self.is_simple == other.is_simple):
            return False
        return np.array_equal(self.counts, other.counts) and np.array_equal(self.cells, other.cells)

    def __hash__(self) -> int:
        return hash((self.classes, self.counts.tobytes()))

    @property
    def is_simple(self) -> bool:
        """Whether the cases are independent and count alike, so that exact methods apply."""
        return self.spread is None

    @property
    def is_clustered(self) -> bool:
        return self.spread is not None and self.spread.clustered

    @property
    def cells(self) -> Amounts:
        """What figures are made from."""
        return self.counts if self.weighted is None else self.weighted

    @once
    def actual_totals(self) -> Ints:
        return np.asarray(self.counts.sum(axis=1))

    @once
    def predicted_totals(self) -> Ints:
        return np.asarray(self.counts.sum(axis=0))

    @once
    def margins(self) -> tuple[Amounts, Amounts]:
        """The totals of `cells` for each actual and each predicted class."""
        if self.weighted is None:
            return self.actual_totals, self.predicted_totals
        return self.weighted.sum(axis=1), self.weighted.sum(axis=0)

    @once
    def total(self) -> int:
        return int(self.actual_totals.sum())

    @once
    def weighted_total(self) -> float:
        return self.total if self.weighted is None else float(self.weighted.sum())

    @once
    def correct(self) -> int:
        return int(self.counts.trace())

    @once
    def filled(self) -> tuple[NDArray[np.intp], NDArray[np.intp], Ints]:
        """The row, column and count of each cell that is not 0."""
        rows, columns = np.nonzero(self.counts)
        return rows, columns, self.counts[rows, columns]

    @property
    def shares_found(self) -> Floats:
        """Of each class; 0 for one with no cases."""
        return np.asarray(self.cells.diagonal() / np.where(self.margins[0] > 0, self.margins[0], 1))

    def confusions(self, most: int) -> list[tuple[int, int, int]]:
        """The row, column and count of the heaviest cells off the diagonal, the heaviest first."""
        cells = np.array(self.filled)
        cells = cells[:, cells[0] != cells[1]]
        order = np.argsort(-self.cells[cells[0], cells[1]], kind="stable")[:most]
        return list(zip(*cells[:, order].tolist(), strict=True))

    def outcomes(self, name: str) -> Outcomes:
        """This class against all the others."""
        index = self.classes.index(name)
        tp = int(self.counts[index, index])
        fn, fp = int(self.actual_totals[index]) - tp, int(self.predicted_totals[index]) - tp
        return Outcomes(tp, fn, fp, self.total - tp - fn - fp)

    def weighted_outcomes(self, name: str) -> WeightedOutcomes:
        real = self.outcomes(name)
        if self.weighted is None:
            return WeightedOutcomes(*real)
        index = self.classes.index(name)
        tp = float(self.weighted[index, index])
        fn, fp = (float(margin[index]) - tp for margin in self.margins)
        amounts = (tp, fn, fp, self.weighted_total - tp - fn - fp)
        # Subtraction leaves a trace of rounding in an empty cell.
        return WeightedOutcomes(*(max(each, 0.0) if count else 0.0 for each, count in zip(amounts, real, strict=True)))

    def against_rest(self, name: str) -> "Matrix":
        """Two classes: this one, and then all the others together."""
        if name not in self._against_rest:
            self._against_rest[name] = self._merged_around(name)
        return self._against_rest[name]

    @once
    def _against_rest(self) -> dict[str, "Matrix"]:
        """Each of a class's metrics asks for it, and with clusters it takes a pass over the rows."""
        return {}

    def _merged_around(self, name: str) -> "Matrix":
        plain = self.outcomes(name).as_matrix(name, rest_name(name))
        if self.spread is None:
            return plain
        if len(self.classes) > 2:
            spread = self.spread.around(self.classes.index(name), plain.counts.ravel() > 0)
        else:
            spread = self.spread.recoded(np.array([each != name for each in self.classes], np.intp))
        weighted = None if self.weighted is None else np.reshape(self.weighted_outcomes(name), (2, 2))
        return replace(plain, weighted=weighted, spread=spread)

    def arranged(self, classes: Sequence[str]) -> "Matrix":
        """These classes in this order; names move with their counts, and a new name has none."""
        if tuple(classes) == self.classes:
            return self
        order = _places(classes, among=self.classes)

        def moved(cells: Amounts) -> Amounts:
            padded = np.pad(cells, (0, 1)) if -1 in order else cells
            return padded[np.ix_(order, order)]

        return Matrix(
            tuple(classes),
            moved(self.counts),
            None if self.weighted is None else moved(self.weighted),
            self.spread and self.spread.recoded(_places(self.classes, among=classes)),
        )

    def renamed(self, classes: Sequence[str]) -> "Matrix":
        return replace(self, classes=tuple(classes))

    def transposed(self) -> "Matrix":
        weighted = None if self.weighted is None else self.weighted.T
        return Matrix(self.classes, self.counts.T, weighted, self.spread and self.spread.transposed())

    def share(self, part: Mask, whole: Mask) -> Share:
        """The cases in some cells as a share of those in some more. Both masks have the matrix's shape."""
        if len(self.classes) > 2:
            return self._share(part, whole)
        key = part.tobytes() + whole.tobytes()
        if key not in self._shares:
            self._shares[key] = self._share(part, whole)
        return self._shares[key]

    @once
    def _shares(self) -> dict[bytes, Share]:
        """Of two classes, most metrics ask for the same few."""
        return {}

    def _share(self, part: Mask, whole: Mask) -> Share:
        hits, misses = self.cells[part].sum().item(), self.cells[whole & ~part].sum().item()
        total = hits + misses
        if self.spread is None or not total:
            return Share(hits, total)
        errors = part - hits / total * whole
        variance = self.spread.squares(lambda rows, columns: errors[rows, columns]) / total**2
        units = self.even_units(whole)
        uneven = self.spread.clustered or is_fewer(units, self.counts[whole].sum())
        return effective_share(hits / total, variance, units, uneven)

    @once
    def is_uneven(self) -> bool:
        """Whether it has clusters, or weights that differ."""
        return self.spread is not None and (self.spread.clustered or is_fewer(self.even_units(), self.total))

    def even_units(self, among: Mask | None = None) -> float:
        """How many independent units of equal weight the cases in these cells, or in all, are worth."""
        inside = np.ones(self.counts.shape, bool) if among is None else among
        total = float(self.cells[inside].sum())
        if self.spread is None or not total:
            return total
        squares = self.spread.squares(lambda rows, columns: inside[rows, columns].astype(np.float64))
        return max(total * total / squares, 1.0) if squares else 1.0

    def variance(self, slopes: CellValues) -> float:
        """The large-sample variance of a figure, from its slope along each cell's share (the delta method)."""
        rows, columns, counts = self.filled
        if self.spread is None:
            return weighted_variance(slopes(rows, columns), counts) / self.total
        mean = float(np.average(slopes(rows, columns), weights=self.cells[rows, columns]))
        return self.spread.squares(lambda rows, columns: slopes(rows, columns) - mean) / self.weighted_total**2


def _places(names: Sequence[str], among: Sequence[str]) -> Ints:
    place = {name: index for index, name in enumerate(among)}
    return np.array([place.get(name, -1) for name in names], dtype=np.int64)
