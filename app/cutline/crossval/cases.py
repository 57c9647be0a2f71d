"""What the models learn from: predictors, the truth, and what ties rows together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.stats.cases import Cases

Rows = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Feature:
    """Numbers (NaN where missing) or, with `levels`, codes into them (-1 where missing)."""

    name: str
    values: NDArray[Any]
    levels: Sequence[str] | None = None
    is_date: bool = False  # the numbers are days since 1970


@dataclass(frozen=True, eq=False)
class RowTies:
    """All that a scheme may look at when it splits the rows."""

    truth: NDArray[np.integer]
    group: NDArray[np.integer] | None = None
    time: NDArray[np.float64] | None = None  # rows with equal values stay together
    fold: NDArray[np.integer] | None = None  # -1 always trains

    def __len__(self) -> int:
        return len(self.truth)

    def take(self, rows: Rows) -> "RowTies":
        group, time, fold = self.group, self.time, self.fold
        return RowTies(
            self.truth[rows],
            None if group is None else group[rows],
            None if time is None else time[rows],
            None if fold is None else fold[rows],
        )


@dataclass(frozen=True, eq=False)
class LearningCases:
    features: tuple[Feature, ...]
    layout: RowTies
    classes: tuple[str, ...]
    positive: int  # an index into `classes`; it matters only with two
    outside: int = 0  # this many rows at the end come from another file, and are never learnt from
    weights: NDArray[np.float64] | None = None  # sampling weights, all above 0

    def __len__(self) -> int:
        return len(self.layout)

    @property
    def truth(self) -> NDArray[np.integer]:
        return self.layout.truth

    def shares(self, rows: Rows) -> NDArray[np.float64]:
        """Each class's weighted share of these rows."""
        totals = np.bincount(self.truth[rows], self.weights_of(rows), len(self.classes))
        return np.asarray(totals / totals.sum())

    def weights_of(self, rows: Rows) -> NDArray[np.float64] | None:
        """With a mean of 1, so that a penalty means the same whatever the weights' scale."""
        return None if self.weights is None else self.weights[rows] / self.weights[rows].mean()

    def dependence(self, rows: Rows) -> Cases:
        """The rows' weights and clusters. A cluster is a group, or a row that is listed more than once."""
        units = rows if self.layout.group is None else self.layout.group[rows]
        names, clusters = np.unique(units, return_inverse=True)
        weights = None if self.weights is None else self.weights[rows]
        return Cases(weights, clusters=clusters if len(names) < len(rows) else None)
