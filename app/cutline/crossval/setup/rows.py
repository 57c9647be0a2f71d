"""Which rows are cases, and how those of a second file, to test on or to score, join the table's."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.crossval import findings
from cutline.crossval.cases import LearningCases, Rows, RowTies
from cutline.crossval.setup import columns
from cutline.data.cases.classes import class_key, classes_of
from cutline.data.cases.weighting import is_inexact
from cutline.data.codes import Codes, recode
from cutline.data.read.columns import column_like
from cutline.data.table import Column, Table
from cutline.text import formats
from cutline.text.findings import Finding
from cutline.text.problems import Problem


def extended(
    cases: LearningCases,
    profiles: list[columns.Predictor],
    rows: Rows,
    other: Table,
    used: Rows,
    truth: Codes,
    notes: list[Finding],
) -> LearningCases:
    """The cases, which are `rows` of the profiles, followed by the `used` rows of another file."""
    file, features = other.sources[0].name, []
    for each, column in zip(profiles, predictors_in(other, [each.name for each in profiles]), strict=True):
        feature, said = columns.appended(each, rows, column.take(used), file)
        features.append(feature)
        notes += said
    old = cases.layout

    def padded(values: NDArray[Any] | None) -> NDArray[Any] | None:
        # Each outside row is a group of its own, until it is known to be otherwise.
        return None if values is None else np.concatenate([values, np.arange(1, len(used) + 1) + values.max()])

    layout = RowTies(np.concatenate([old.truth, truth]), padded(old.group), padded(old.time), padded(old.fold))
    weights = None if cases.weights is None else np.append(cases.weights, np.ones(len(used)))
    return replace(cases, features=tuple(features), layout=layout, outside=len(used), weights=weights)


def predictors_in(other: Table, names: Sequence[str]) -> list[Column]:
    found = [column_like(other, name) for name in names]
    if absent := [name for name, column in zip(names, found, strict=True) if column is None]:
        raise Problem(
            f"{formats.quoted(other.sources[0].name)} has no column {formats.listed(absent)}.",
            "It needs every predictor, under the same name.",
        )
    return list(filter(None, found))


def with_groups(cases: LearningCases, own: Column, rows: Rows, other: Table, used: Rows) -> LearningCases:
    """Where the test file names its groups too, its intervals allow for them."""
    column, group = column_like(other, own.name), cases.layout.group
    if column is None or group is None:
        return cases
    codes = columns.appended(columns.as_categories(own), rows, column.take(used), "")[0].values
    return replace(cases, layout=replace(cases.layout, group=np.where(codes < 0, group + int(codes.max()), codes)))


def weights_in(table: Table, name: str, usable: NDArray[np.bool_], notes: list[Finding]) -> NDArray[np.float64] | None:
    """For every row, of which those without weight stop being usable. None if the table has no such column."""
    column = column_like(table, name)
    if column is None:
        return None
    numbers = columns.as_numbers(column)
    weights = numbers.feature.values
    if (weights < 0).any() or not (weights > 0).any() or is_inexact(numbers.notes):
        raise Problem(
            f"{formats.quoted(name)} cannot hold weights, which are numbers of 0 or more.",
            "Choose another column, or none.",
            "--weight COLUMN",
        )
    leave_out(usable, ~(weights > 0), partial(findings.weightless_rows, column=name), notes)
    return weights


def truth_in(
    other: Table, name: str, classes: tuple[str, ...], usable: NDArray[np.bool_], notes: list[Finding]
) -> Codes:
    """For the rows that are still usable once those without a class are not."""
    file, column = formats.quoted(other.sources[0].name), column_like(other, name)
    if column is None:
        raise Problem(f"{file} has no column {formats.quoted(name)}.", "A test file needs the actual classes too.")
    theirs, codes = classes_of(column.by_labels())
    place = {class_key(each): index for index, each in enumerate(classes)}
    if unknown := [each for each in theirs if class_key(each) not in place]:
        raise Problem(
            f"{file} has classes that cannot be learnt from the table: {formats.listed(unknown)}.",
            f"The table’s classes are {formats.listed(classes)}.",
        )
    leave_out(usable, codes < 0, partial(findings.empty_cells, column=name, file=other.sources[0].name), notes)
    if not usable.any():
        raise Problem(
            f"{file} has no row with a class in {formats.quoted(name)}.", "A test file needs the actual classes."
        )
    return recode(codes[usable], [place[class_key(each)] for each in theirs])


def usable_rows(table: Table, notes: list[Finding]) -> NDArray[np.bool_]:
    usable = np.ones(len(table), bool)
    for part in table.unusable:
        why = partial(findings.broken_rows, reason=str(part.reason.without_quotes()))
        leave_out(usable, np.isin(np.arange(len(table)), part.rows), why, notes)
    return usable


def leave_out(
    usable: NDArray[np.bool_], unwanted: NDArray[np.bool_], why: Callable[[int], Finding], notes: list[Finding]
) -> None:
    if count := int(np.count_nonzero(usable & unwanted)):
        notes.append(why(count))
        usable &= ~unwanted
