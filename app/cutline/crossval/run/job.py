"""One run, laid out before anything is fitted: the parts, the splits and what it will cost."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.crossval import schemes
from cutline.crossval.cases import LearningCases, Rows
from cutline.crossval.learners import loading
from cutline.crossval.learners.base import Fit, Params
from cutline.crossval.learners.catalogue import ModelGrid
from cutline.crossval.results import outcome
from cutline.crossval.results.outcome import Plan
from cutline.crossval.run.measures import shown_metrics
from cutline.crossval.schemes import Design, Sides, Split
from cutline.stats.metrics import METRICS
from cutline.work.parallel import cores

_LANE_BYTES = 500e6  # for all lanes together, though there are always two where there are two cores
_INNER_COST = 2.4  # of a nested search, in plain fits
_ENOUGH_TO_TUNE = 500  # tested cases of each class, after which a nested search needs no further inner fold
_ENOUGH_TO_QUOTE = 20  # cases of each class in the latest period; with fewer, the one before it joins in


@dataclass(frozen=True, eq=False)
class RunPlan:
    cases: LearningCases
    design: Design
    plan: Plan

    def __reduce__(self) -> tuple[Any, ...]:
        return RunPlan, (self.cases, self.design, self.plan)  # splits hold closures, and the seed makes them again

    @cached_property
    def grids(self) -> tuple[ModelGrid, ...]:
        """The models, with the baseline last."""
        return (*self.plan.models, ModelGrid("baseline"))

    @cached_property
    def names(self) -> list[str]:
        names = [grid.learner.name for grid in self.grids]
        return [
            f"{name} {names[: index + 1].count(name)}" if names.count(name) > 1 else name
            for index, name in enumerate(names)
        ]

    @cached_property
    def metrics(self) -> tuple[str, ...]:
        """The optimised one first."""
        return tuple(dict.fromkeys((self.plan.metric, *shown_metrics(len(self.cases.classes)))))

    @property
    def sign(self) -> int:
        """Times the optimised metric, higher is better."""
        return -1 if METRICS[self.plan.metric].better == "lower" else 1

    @property
    def source(self) -> str:
        if self.cases.outside:
            return outcome.TEST_FILE
        if self.plan.test_share:
            return outcome.TEST_PART
        return outcome.NESTED if self.plan.nested else outcome.RESAMPLING

    @property
    def has_test_cases(self) -> bool:
        return len(self.parts[1]) > 0

    @cached_property
    def handed_on(self) -> range:
        """Without test cases, the splits whose predictions are handed on: the first repeat, or the latest period."""
        if self.has_test_cases:
            return range(0)
        if self.cases.layout.time is None:
            return range(sum(split.repeat == 0 for split in self.splits))
        counts = np.zeros(len(self.cases.classes), np.intp)
        for first in reversed(range(len(self.splits))):
            counts += self._class_counts(self.sides(self.splits[first])[1])
            if counts.min() >= _ENOUGH_TO_QUOTE:
                break
        return range(first, len(self.splits))

    @property
    def quotes_latest(self) -> bool:
        """Whether the latest period is quoted, and earlier ones only help to choose."""
        return self.handed_on.start > 0

    def _class_counts(self, rows: Rows) -> NDArray[np.intp]:
        return np.bincount(self.cases.truth[rows], minlength=len(self.cases.classes))

    @cached_property
    def parts(self) -> Sides:
        """The rows that the scheme splits, and those kept for the final test."""
        rows, own = np.arange(len(self.cases)), len(self.cases) - self.cases.outside
        if self.source == outcome.TEST_PART:
            return schemes.set_aside(self.design, self.cases.layout, self.plan.test_share, self.plan.seed)
        return rows[:own], rows[own:]

    @cached_property
    def splits(self) -> tuple[Split, ...]:
        return schemes.splits(self.design, self.cases.layout.take(self.parts[0]), self.plan.seed)

    def sides(self, split: Split) -> Sides:
        """As rows of the cases."""
        train, test = split.sides()
        return self.parts[0][train], self.parts[0][test]

    def inner_sides(self, rows: Rows) -> list[Sides]:
        rows = np.unique(rows, sorted=True)  # a bootstrap's copies of a row must not land on both sides
        inner = schemes.inner_splits(self.design, self.cases.layout.take(rows), self.plan.seed)
        sides = [(rows[train], rows[test]) for train, test in (split.sides() for split in inner)]
        if sides and self._class_counts(sides[-1][1]).min() >= _ENOUGH_TO_TUNE:
            return sides[-1:]
        return sides

    @cached_property
    def final_rows(self) -> Rows:
        return self.parts[0][schemes.latest_window(self.design, self.cases.layout.take(self.parts[0]))]

    def lacks_a_class(self, rows: Rows) -> bool:
        return bool((self.shares > 0)[self.cases.shares(rows) == 0].any())

    @cached_property
    def shares(self) -> NDArray[np.float64]:
        return self.cases.shares(self.parts[0])

    @cached_property
    def pooled(self) -> bool:
        return any(self.lacks_a_class(self.sides(split)[1]) for split in self.splits)

    @cached_property
    def split_seconds(self) -> list[float]:
        """A rough guess for each of `grids` on one split."""
        rows, seconds = len(self.splits[len(self.splits) // 2].sides()[0]), []
        for grid in self.grids:
            learner = grid.learner
            for_two = learner.seconds(rows, learner.width(self.cases.features), grid.settings)
            seconds.append(for_two * (len(self.cases.classes) - 1) ** learner.class_power)
        return seconds

    def search_seconds(self, model: int) -> float:
        return self.split_seconds[model] * _INNER_COST

    def model_seconds(self, model: int) -> float:
        each = self.split_seconds[model] + self.plan.nested * self.search_seconds(model)
        return (each * len(self.splits) + 2 * self.split_seconds[model]) / self.lanes

    @cached_property
    def fit_bytes(self) -> float:
        """What the largest fit takes."""
        rows, classes = len(self.parts[0]), len(self.cases.classes)
        width = max(grid.learner.width(self.cases.features) for grid in self.grids)
        model = max(grid.learner.memory(rows, classes, grid.settings) for grid in self.grids)
        return 32 * rows * (width + classes + 2) + model

    @property
    def prediction_bytes(self) -> int:
        """What the held-out predictions take: every candidate's where they are kept, and each model's once more."""
        rounds = self.splits[-1].repeat + 1 if self.pooled else not self.has_test_cases
        sets = rounds * sum(len(grid.candidates) for grid in self.grids) + len(self.grids)
        return sets * len(self.cases) * 8 * (len(self.cases.classes) + 1)

    @property
    def lanes(self) -> int:
        return min(cores(), max(2, int(_LANE_BYTES / self.fit_bytes)))

    def load(self) -> None:
        loading.load(grid.learner for grid in self.grids)

    def fit(self, model: int, rows: Rows, only: Params | None = None) -> Fit:
        grid = self.grids[model]
        candidates = list(map(grid.learner.completed, grid.candidates if only is None else [only]))
        return grid.learner.load()(self.cases, rows, candidates, self.plan.seed)
