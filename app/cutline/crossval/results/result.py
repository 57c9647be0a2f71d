"""A cross-validation's set-up and results, as plain values that a project file can hold."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cutline.crossval.results.outcome import ModelOutcome, Outcome, Plan
from cutline.crossval.schemes import Design
from cutline.data.table import Table
from cutline.stats.cases import PLAIN, Cases
from cutline.stats.estimate import Estimate
from cutline.text.findings import Finding


@dataclass(frozen=True)
class Setup:
    """Every choice, with nothing left to guess. Columns are given by name."""

    target: str
    positive: str | None  # None with three or more classes
    features: tuple[str, ...]
    design: Design
    plan: Plan
    group: str | None = None
    time: str | None = None
    fold: str | None = None
    day_first: bool | None = None  # for dates that could be read either way
    categories: tuple[str, ...] = ()  # columns of numbers that are only codes
    weight: str | None = None


@dataclass(frozen=True, eq=False)
class CrossValidation:
    table: Table
    test_table: Table | None
    setup: Setup
    classes: tuple[str, ...]
    case_count: int  # the table's rows that were used
    left_out: int
    outcome: Outcome
    predicted_rows: NDArray[np.integer]  # `outcome.rows` as rows of the table, or of the test table if there is one
    truth: NDArray[np.integer]  # their classes
    notes: tuple[Finding, ...] = ()
    cautions: tuple[Finding, ...] = ()
    cases: Cases = PLAIN  # the predicted rows' weights and clusters

    @property
    def name(self) -> str:
        return self.table.sources[0].name

    @property
    def source_paths(self) -> tuple[Path, ...]:
        return paths_of(self.table, self.test_table)

    @property
    def positive(self) -> int:
        """As an index into `classes`; it matters only with two."""
        return self.classes.index(self.setup.positive or self.classes[0])

    @property
    def predicted_table(self) -> Table:
        """The one that `predicted_rows` are rows of."""
        return self.table if self.test_table is None else self.test_table

    @property
    def winner(self) -> ModelOutcome:
        return self.outcome.models[self.outcome.winner]

    @property
    def estimates(self) -> tuple[Estimate, ...]:
        """The winner's, to quote. Where it can, the first allows for the winner having been picked by it."""
        first, *others = self.winner.estimates
        return self.outcome.whole_search or first, *others

    def gives_its_classes(self, model: ModelOutcome, cutoff: float) -> bool:
        """Whether this one cut-off makes the very predictions that the splits made with their own."""
        assert model.probabilities is not None
        return np.array_equal(model.probabilities[:, self.positive] >= cutoff, model.predicted == self.positive)


def paths_of(*tables: Table | None) -> tuple[Path, ...]:
    """The files that an export must never overwrite."""
    return tuple(source.path for table in tables if table is not None for source in table.sources if source.path)
