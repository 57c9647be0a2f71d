"""What each row stands for: its sampling weight, how many real cases it is, and whose it is.

Every variance is that of weighted influence values, summed within each independent unit: a cluster if there are
clusters, else a real case.
"""

from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cutline.work.memo import once

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Codes: TypeAlias = NDArray[np.integer]
Mask: TypeAlias = NDArray[np.bool_]
Amounts: TypeAlias = NDArray[Any]  # of cases: whole numbers, or fractions under weights

BLOCK = 1 << 16  # rows handled at a time, so that the working arrays stay in the cache


@dataclass(frozen=True, eq=False)
class Cases:
    """Arrays with one entry a row. With none of them, each row is one independent case, however many there are."""

    weights: Floats | None = None  # above 0 and finite; their scale changes no figure
    counts: Ints | None = None  # at least 1: the row is this many real cases, each with the row's weight and cluster
    clusters: Codes | None = None  # from 0 and not far above the number of rows; gaps are allowed

    @property
    def is_plain(self) -> bool:
        return self.is_simple and self.counts is None

    @property
    def is_simple(self) -> bool:
        """Whether the real cases are independent and count alike, so that exact methods apply."""
        return self.weights is None and self.clusters is None

    def take(self, rows: Codes | Mask | slice) -> "Cases":
        if self.is_plain:
            return self
        return Cases(
            None if self.weights is None else self.weights[rows],
            None if self.counts is None else self.counts[rows],
            None if self.clusters is None else self.clusters[rows],
        )

    def joined(self, other: "Cases") -> "Cases":
        """These rows and then those of another part of the same cases."""

        def both(mine: Amounts | None, theirs: Amounts | None) -> Amounts | None:
            return None if mine is None or theirs is None else np.concatenate([mine, theirs])

        return Cases(
            both(self.weights, other.weights), both(self.counts, other.counts), both(self.clusters, other.clusters)
        )

    def unweighted(self) -> "Cases":
        return replace(self, weights=None)

    @once
    def mass(self) -> Floats | None:
        """What each row adds to a weighted total. None where that is 1 for all."""
        if self.counts is None:
            return self.weights
        return self.counts.astype(np.float64) if self.weights is None else self.weights * self.counts

    @once
    def cluster_count(self) -> int | None:
        return None if self.clusters is None else int(np.count_nonzero(np.bincount(self.clusters)))

    def real_total(self, rows: int) -> int:
        """How many real cases these `rows` rows are."""
        return rows if self.counts is None else int(self.counts.sum())

    def weighted_total(self, rows: int) -> float:
        return rows if self.mass is None else float(self.mass.sum())

    def count_by(self, codes: Codes | Mask, size: int) -> Ints:
        """The real cases with each code."""
        return np.bincount(codes, self.counts, size).astype(np.int64, copy=False)

    def weigh_by(self, codes: Codes | Mask, size: int, values: Floats | None = None) -> Floats:
        """The weighted total for each code: of cases, or of `values`."""
        amounts = self.mass if values is None else self.weighted(values)
        if amounts is None or codes.itemsize > 1 or len(codes) <= BLOCK:
            return np.bincount(codes, amounts, size).astype(np.float64)
        # At once, NumPy would first widen all the codes from one byte to eight.
        size = max(size, int(codes.max()) + 1)
        blocks = [slice(start, start + BLOCK) for start in range(0, len(codes), BLOCK)]
        totals = np.zeros(size)
        for rows in blocks:
            totals += np.bincount(codes[rows], amounts[rows], size)
        return totals

    def weighted(self, values: Floats) -> Floats:
        """Each row's part of a weighted total of `values`, which have the rows on their last axis."""
        return values if self.mass is None else values * self.mass

    def average(self, values: Floats | Mask) -> float:
        return float(np.average(values, weights=self.mass))

    def unit_terms(self, values: Floats) -> Floats:
        """Terms whose squares add up to those of the independent units' weighted totals of `values`."""
        if self.clusters is not None:
            return np.bincount(self.clusters, self.weighted(values)).astype(np.float64, copy=False)
        terms = values if self.weights is None else values * self.weights
        return terms if self.counts is None else terms * np.sqrt(self.counts)

    def variance(self, influence: Floats) -> float:
        """The large-sample variance of a figure that one more unit of weight on each row would move by `influence`."""
        if self.clusters is not None:
            return sum_of_squares(self.unit_terms(influence))
        blocks = (slice(start, start + BLOCK) for start in range(0, len(influence), BLOCK))
        return sum((sum_of_squares(self.take(rows).unit_terms(influence[rows])) for rows in blocks), 0.0)

    def weighted_squares(self, values: Floats) -> float:
        """The weighted total of the values' squares."""
        return sum_of_squares(values) if self.mass is None else float(np.einsum("i,i,i", values, values, self.mass))

    def even_units(self, rows: int) -> float:
        """How many independent units of equal weight these `rows` rows are worth (Kish's formula)."""
        if self.is_simple or not rows:
            return self.real_total(rows)
        total = self.weighted_total(rows)
        return total * total / self.variance(np.broadcast_to(1.0, rows))

    def is_uneven(self, rows: int) -> bool:
        """Whether the variance has to be estimated from the units, so that few of them call for Student's t."""
        return self.clusters is not None or is_fewer(self.even_units(rows), self.real_total(rows))

    def spelt_out(self, rows: int, most: int) -> tuple[Ints, Floats]:
        """A row and a weight for each real case. Past about `most` of them, equal pieces of rows stand for several."""
        if self.counts is None:
            return np.arange(rows), np.ones(rows) if self.weights is None else self.weights
        pieces = self.counts if self.counts.sum() <= most else np.minimum(self.counts, max(1, most // rows))
        return np.repeat(np.arange(rows), pieces), np.repeat(self.weighted(1 / pieces), pieces)


PLAIN = Cases()


def is_fewer(units: float, cases: float) -> bool:
    """By more than rounding. It shows that the cases' weights differ."""
    return units < cases * (1 - 1e-9)


def sum_of_products(first: Amounts, second: Amounts) -> float:
    return float(np.einsum("i,i", first, second))  # unlike a dot product, this starts no BLAS threads


def sum_of_squares(values: Floats) -> float:
    return sum_of_products(values, values)
