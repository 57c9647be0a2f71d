"""A study's costs and columns of money, for one model's cases."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cutline.data.dataset import Model
from cutline.stats.case_costs import CaseCosts
from cutline.stats.cases import Floats
from cutline.stats.matrix import rest_name
from cutline.stats.rules import OutcomeCosts
from cutline.study.amounts import CaseAmounts, amounts_in, row_costs
from cutline.study.model_cases import memo_of, own_cases_of
from cutline.study.study import Study
from cutline.text.formats import quoted
from cutline.text.problems import Problem


class Pricing(NamedTuple):
    """An error costs 1 and a right prediction 0, unless the user said otherwise."""

    study: Study
    model: Model | None
    name: str  # of the model

    @property
    def columns(self) -> tuple[str, ...]:
        """Those that give each case a cost of its own."""
        return tuple(dict.fromkeys(cost for _, _, cost in self.study.costs if isinstance(cost, str)))

    def of_outcomes(self, positive: str) -> OutcomeCosts:
        """For two classes."""
        known = {*self._classes, rest_name(positive)}
        given = {(a == positive, b == positive): cost for a, b, cost in self._flat_costs(known)}
        cells = ((True, True), (True, False), (False, True), (False, False))
        return OutcomeCosts(*(given.get(cell, float(cell[0] != cell[1])) for cell in cells))

    def of_cells(self, classes: Sequence[str]) -> Floats:
        """What each cell of a matrix of these classes costs."""
        place = {name: index for index, name in enumerate(classes)}
        table = 1 - np.eye(len(place))
        for actual, predicted, cost in self._flat_costs(place):
            table[place[actual], place[predicted]] = cost
        return table

    def of_cases(self, positive: str, of_labels: bool = False) -> CaseCosts:
        """For two classes. With `of_labels`, a case's score is 1 if its label flags it."""
        columns = {column: self.amounts(column).values for column in self.columns}
        model, data, classes = self.model, self.study.data, self._classes
        assert model is not None and data is not None
        own, index, share = (
            own_cases_of(data.predictions, model),
            classes.index(positive),
            self.study.prevalence_of(positive),
        )

        def ranked() -> CaseCosts:
            is_positive = own.truth == index
            costs = row_costs(self.study.costs, columns, (positive, classes[1 - index]), is_positive)
            score = np.asarray(model.predicted == index if of_labels else model.score, np.float64)
            return CaseCosts.of(score, is_positive, not of_labels and model.points_to != index, own.cases, costs, share)

        key = (index, classes, self.study.costs, share, of_labels)
        return memo_of(model).get("case costs", key, ranked, 2 * len(own.truth), keep=2)

    def amounts(self, column: str) -> CaseAmounts:
        data = self.study.data
        if data is None or self.model is None or column not in data.table.names:
            raise Problem(f"{quoted(self.name if data is None else data.name)} has no column {quoted(column)}.")
        source, own, size = data.table.column(column), own_cases_of(data.predictions, self.model), len(self._classes)
        return memo_of(self.model).get("amounts", source, lambda: amounts_in(source, own, size), len(own.truth) // 4, 4)

    @property
    def _classes(self) -> tuple[str, ...]:
        return self.study.data.predictions.classes if self.study.data else ()

    def _flat_costs(self, classes: Container[str]) -> Iterator[tuple[str, str, float]]:
        """A column stands for its average in the actual class."""
        for actual, predicted, cost in self.study.costs:
            if actual in classes and predicted in classes:
                if isinstance(cost, str):
                    cost = self.amounts(cost).averages[self._classes.index(actual)]
                yield actual, predicted, cost
