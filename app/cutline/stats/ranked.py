"""One class's cases in the order of their scores."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from cutline.stats.cases import PLAIN, Amounts, Cases, Codes, Floats, Ints
from cutline.work.memo import once

_STRIDE = 1 << 14
_ROUNDING = 1e-12  # of a weighted total


@dataclass(frozen=True, eq=False)
class Ranked:
    """`scores` ascend. An amount is a weighted number of cases, counted from the highest score down."""

    scores: Floats
    cases: Cases = PLAIN

    @once
    def _amounts(self) -> Amounts | None:
        return _from_the_top(self.cases.counts if self.cases.weights is None else self.cases.mass)

    @once
    def _squares(self) -> Floats:
        """The running sum from the top, at every stride."""
        strides = range(0, len(self.scores), _STRIDE)
        return np.cumsum([0.0, *(self._squares_between(start, start + _STRIDE) for start in strides)])

    def _squares_between(self, start: int, stop: int) -> float:
        rows = slice(max(0, len(self.scores) - stop), len(self.scores) - start)
        return self.cases.take(rows).variance(np.broadcast_to(1.0, rows.stop - rows.start))

    @once
    def total(self) -> float:
        """A whole number without weights."""
        return len(self.scores) if self._amounts is None else self._amounts[-1].item()

    @once
    def real_total(self) -> int:
        return self.cases.real_total(len(self.scores))

    @once
    def even_units(self) -> float:
        return self.cases.even_units(len(self.scores))

    @once
    def lightest(self) -> float:
        return 1 if self.cases.weights is None else float(self.cases.weights.min())

    def amount_of(self, rows: Codes) -> Amounts:
        """In this many rows from the top."""
        return rows if self._amounts is None else self._amounts[rows]

    def squares_of(self, rows: int) -> tuple[float, float]:
        """For independent cases: the sum of squared weights in this many rows from the top, and in the rest."""
        strides = rows // _STRIDE
        top = float(self._squares[strides]) + self._squares_between(strides * _STRIDE, rows)
        return top, max(float(self._squares[-1]) - top, 0.0)

    def rows_above(self, levels: ArrayLike, inclusive: bool) -> Ints:
        return np.asarray(len(self.scores) - self.scores.searchsorted(levels, "left" if inclusive else "right"))

    def above(self, levels: ArrayLike, inclusive: bool) -> Amounts:
        return self.amount_of(self.rows_above(levels, inclusive))

    def rows_within(self, amounts: ArrayLike) -> Ints:
        """The fewest rows from the top that make up each amount."""
        if self._amounts is None:
            return np.asarray(np.ceil(amounts), dtype=np.int64)
        return np.asarray(self._amounts.searchsorted(self._like_amounts(np.subtract(amounts, self.slack), np.ceil)))

    def last_within(self, amounts: ArrayLike) -> Floats:
        """The score of the case that completes each amount."""
        return self.scores.take(len(self.scores) - self.rows_within(amounts), mode="clip")

    def first_beyond(self, amounts: ArrayLike) -> Floats:
        """The score of the case that follows each amount."""
        if self._amounts is None:
            rows = np.asarray(amounts).astype(np.intp)
        else:
            rows = np.asarray(
                self._amounts.searchsorted(self._like_amounts(np.add(amounts, self.slack), np.floor), "right") - 1
            )
        return self.scores.take(len(self.scores) - 1 - rows, mode="clip")

    @property
    def slack(self) -> float:
        """Amounts that differ by less are the same."""
        return 0 if self.cases.weights is None else _ROUNDING * self.total

    def _like_amounts(self, amounts: Amounts, rounded: np.ufunc) -> Amounts:
        """Searching whole numbers for a fraction would convert them all."""
        return amounts if self.cases.weights is not None else np.asarray(rounded(amounts), dtype=np.int64)


def _from_the_top(values: Amounts | None) -> Amounts | None:
    if values is None:
        return None
    totals = np.zeros(len(values) + 1, values.dtype)
    np.cumsum(values[::-1], out=totals[1:])
    return totals
