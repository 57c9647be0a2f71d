"""One model's scores, and the figures that need no threshold. Each is worked out once, when first asked for."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from cutline.stats import influence, losses
from cutline.stats.areas import Areas, areas, average_precision_at
from cutline.stats.cases import PLAIN, Cases, Codes, Floats, Mask
from cutline.stats.estimate import Estimate, undefined
from cutline.stats.influence import Corners
from cutline.stats.matrix import MOST_CLASSES
from cutline.stats.separation import kolmogorov_smirnov
from cutline.stats.sweep import Sweep
from cutline.work.memo import Memo

_MOST_KEPT = 20_000_000  # sorted scores


class RowInfluence(NamedTuple):
    """A figure, and what one more unit of weight on each row would add to it."""

    value: float
    rows: Floats
    freedom: float = math.inf


@dataclass(frozen=True, eq=False)
class Scores:
    """`values` is one number a row, pointing to class `points_to`, or a column for each class. Classes are indices."""

    truth: Codes
    values: Floats
    class_count: int
    points_to: int = 0
    is_probability: bool = False
    memo: Memo = field(default_factory=Memo, repr=False)
    cases: Cases = PLAIN

    def __len__(self) -> int:
        """The rows."""
        return len(self.truth)

    @property
    def per_class(self) -> bool:
        return self.values.ndim == 2

    def take(self, rows: Codes | Mask) -> "Scores":
        return replace(self, truth=self.truth[rows], values=self.values[rows], memo=Memo(), cases=self.cases.take(rows))

    def covers(self, index: int) -> bool:
        """Whether the scores rank this class against the rest."""
        return self.per_class or self.class_count <= 2 or index == self.points_to

    def column(self, index: int) -> Floats:
        return self.values[:, index] if self.per_class else self.values

    def high_class(self, index: int) -> int:
        """The class that high values of `column(index)` mean."""
        return index if self.per_class else self.points_to

    def chances(self, index: int) -> Floats:
        """Where they are probabilities: those of this class."""
        return self.column(index) if self.high_class(index) == index else 1 - self.column(index)

    def sweep(self, index: int) -> Sweep:
        def sort() -> Sweep:
            return Sweep.of(self.column(index), self.truth == index, self.high_class(index) != index, self.cases)

        return self.memo.get("sweep", index, sort, len(self), keep=max(2, _MOST_KEPT // max(1, len(self))))

    def areas(self, index: int) -> Areas:
        return self.memo.get("areas", index, lambda: areas(self.sweep(index)), len(self), MOST_CLASSES)

    def separation(self, index: int) -> Estimate:
        work = min(len(self), 20_000)
        return self.memo.get("ks", index, lambda: kolmogorov_smirnov(self.sweep(index)), work, MOST_CLASSES)

    def average_precision(self, index: int, prevalence: float | None = None) -> Estimate:
        if prevalence is None:
            return self.areas(index).average_precision
        key = (index, prevalence)
        return self.memo.get("reweighted", key, lambda: average_precision_at(self.sweep(index), prevalence), len(self))

    def loss(self, kind: str, index: int, prevalence: float | None = None) -> Estimate:
        """The Brier score or log loss of this class against the rest."""
        if not self.is_probability:
            return undefined("It needs probabilities, and these scores are not.")
        sums = self.memo.get(
            kind, index, lambda: losses.class_losses(self.sweep(index), kind), len(self) // 4, MOST_CLASSES
        )
        return self.memo.get("loss", (kind, index, prevalence), lambda: sums.estimate(prevalence), 0)

    def overall_loss(self, kind: str) -> Estimate:
        if not (self.is_probability and self.per_class):
            return undefined("It needs one probability for each class.")
        work = self.values.size // 4
        return self.memo.get(
            "overall", kind, lambda: losses.overall_loss(self.truth, self.values, kind, self.cases), work
        )

    def influence(self, index: int, on_precision: bool = False) -> RowInfluence | None:
        """On this class's ROC AUC or average precision. None unless both it and the rest have cases."""
        sweep, positive_rows, negative_rows = Sweep.with_rows(
            self.column(index), self.truth == index, self.high_class(index) != index, self.cases
        )
        if not sweep.has_both_classes:
            return None
        corners = Corners.of(sweep)
        pulls = influence.precision_pulls(sweep, corners) if on_precision else influence.placements(sweep, corners)
        first, second = influence.class_scales(sweep)
        rows = np.empty(len(self))
        rows[positive_rows] = first * pulls.positives.for_rows()
        rows[negative_rows] = second * pulls.negatives.for_rows()
        return RowInfluence(pulls.value, rows, influence.freedom(sweep))
