"""Everything that a metric may be computed from."""

from dataclasses import dataclass, replace

from cutline.stats import posterior
from cutline.stats.cases import Floats
from cutline.stats.matrix import Matrix, Outcomes, WeightedOutcomes
from cutline.stats.scores import Scores
from cutline.work.memo import Memo, once


@dataclass(frozen=True, eq=False)
class MetricInputs:
    matrix: Matrix
    positive: str
    scores: Scores | None = None
    score_classes: tuple[str, ...] = ()  # the names of the class indices in `scores`
    prevalence: float | None = None  # a what-if, for two classes
    beta: float = 2.0
    ordered: bool = False  # whether the matrix's classes stand in an order that means something

    @property
    def is_binary(self) -> bool:
        return len(self.matrix.classes) <= 2

    @once
    def outcomes(self) -> Outcomes:
        return self.matrix.outcomes(self.positive)

    @once
    def weighted_outcomes(self) -> WeightedOutcomes:
        return self.matrix.weighted_outcomes(self.positive)

    @once
    def two_by_two(self) -> Matrix:
        """The positive class, and then the rest."""
        if len(self.matrix.classes) == 2 and self.matrix.classes[0] == self.positive:
            return self.matrix
        return self.matrix.against_rest(self.positive)

    @once
    def cell_draws(self) -> Floats:
        return posterior.cell_draws(self.two_by_two)

    @property
    def score_index(self) -> int | None:
        """The positive class's index in `scores`, if they rank it."""
        if self.scores is None or self.positive not in self.score_classes:
            return None
        index = self.score_classes.index(self.positive)
        return index if self.scores.covers(index) else None

    def against_rest(self, name: str) -> "MetricInputs":
        """The two-class inputs for one class."""
        if self.is_binary and name == self.positive:
            return self
        prevalence = None if self.prevalence is None else 1 - self.prevalence

        def merged() -> MetricInputs:
            return replace(self, matrix=self.matrix.against_rest(name), positive=name, prevalence=prevalence)

        return self._memo.get("against rest", name, merged, work=0, keep=2)

    @once
    def _memo(self) -> Memo:
        return Memo()
