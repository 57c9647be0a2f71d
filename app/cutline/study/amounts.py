"""Columns of money: each case's amount, and costs that differ from case to case."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutline.data.dataset import Dataset
from cutline.data.read.columns import find_column, numbers_of
from cutline.data.table import Column
from cutline.stats.cases import Floats, Mask
from cutline.study.model_cases import OwnCases
from cutline.study.settings import ColumnSettings
from cutline.study.study import CellCost
from cutline.text.formats import quoted
from cutline.text.problems import Problem

LARGEST = 1e15


@dataclass(frozen=True)
class AmountColumn(ColumnSettings):
    """The money behind each case."""


class CaseAmounts(NamedTuple):
    values: Floats  # 0 where there is none
    floored: Floats  # and also where it is negative
    missing: int  # real cases
    negative: int
    averages: list[float]  # in each class


def amounts_in(column: Column, own: OwnCases, class_count: int) -> CaseAmounts:
    """A cell that is empty, or no number, counts as 0."""
    values, cases = own.of_rows(numbers_of(column).values), own.cases
    is_known = np.abs(values) <= LARGEST
    values = np.where(is_known, values, 0.0)
    totals, sizes = cases.weigh_by(own.truth, class_count, values), cases.weigh_by(own.truth, class_count)
    averages = totals / np.where(sizes, sizes, 1)
    missing, negative = cases.count_by(is_known, 2)[0], cases.count_by(values < 0, 2)[1]
    return CaseAmounts(
        values, np.maximum(values, 0) if negative else values, int(missing), int(negative), averages.tolist()
    )


def row_costs(
    costs: Iterable[CellCost], columns: Mapping[str, Floats], classes: tuple[str, str], is_positive: Mask
) -> tuple[Floats, Floats]:
    """What each row costs if it is flagged, and if it is not. Of `classes`, the positive one comes first."""
    given = {(actual, predicted): columns[cost] if isinstance(cost, str) else cost for actual, predicted, cost in costs}

    def if_predicted(predicted: str) -> Floats:
        of_positives, of_negatives = (given.get((actual, predicted), float(actual != predicted)) for actual in classes)
        return np.where(is_positive, of_positives, of_negatives)

    return if_predicted(classes[0]), if_predicted(classes[1])


def money_column(dataset: Dataset, given: str) -> str:
    """The name of the column that the user means, if it holds mostly numbers."""
    column = find_column(dataset.table, given)
    filled = np.count_nonzero(~np.isnan(column.values) if column.levels is None else column.values >= 0)
    if 2 * np.count_nonzero(np.isfinite(numbers_of(column).values)) <= filled:
        raise Problem(f"The column {quoted(column.name)} does not hold amounts.", "Choose a column of numbers.")
    return column.name
