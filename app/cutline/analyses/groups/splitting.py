"""Which column makes the groups, and the model on each of them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cutline.analyses.attributes import attribute, has_dates, kind_of, range_words
from cutline.analyses.needs import dataset_of
from cutline.analyses.periods.cutting import Timing, periods_of
from cutline.analyses.subsets import on_cases
from cutline.crossval.setup.columns import NUMBER
from cutline.data.cases.classes import classes_of
from cutline.data.codes import encode_numbers, tally
from cutline.data.dataset import Predictions
from cutline.data.table import Column
from cutline.stats.cases import Codes, Floats
from cutline.stats.rules import Rule
from cutline.study.evaluation import Evaluation
from cutline.study.matching import column_named
from cutline.study.settings import ColumnSettings
from cutline.study.study import Study
from cutline.text import formats
from cutline.text.problems import Problem
from cutline.work.memo import spend

_MOST_CODES = 24  # more different numbers than this are a measurement
_MOST_LOOKED_AT = 100_000  # rows, to tell that
_GROUP_WORK = 1_500
_Coded = tuple[list[str], Codes]  # the groups' names, and each case's place among them or -1


@dataclass(frozen=True)
class Grouping(ColumnSettings):
    measure: str = ""  # what the groups are plotted on; empty for the first that applies
    edges: tuple[float, ...] = ()  # the user's, rising: a range of numbers starts at each
    rule: Rule | None = None  # that chooses a cut-off for each group


def grouping_of(evaluation: Evaluation) -> Grouping:
    grouping = evaluation.study.setting(Grouping)
    if grouping is None:
        raise Problem(
            "See whether the model does as well for every group.",
            "Choose a column, such as a site or an age.",
            "--group COLUMN",
        )
    return grouping


def set_group(study: Study, column: str | None) -> Study:
    if not column:
        return study.without_setting(Grouping)
    name = column_named(dataset_of(study), column).name
    grouping = study.setting(Grouping) or Grouping(name)
    return study.with_setting(grouping if grouping.column == name else replace(grouping, column=name, edges=()))


def set_edges(study: Study, texts: Iterable[str]) -> Study:
    """With no numbers, the ranges are again chosen for the user."""
    grouping, edges = grouping_of(Evaluation(study)), tuple(sorted(set(map(formats.parse_number, texts))))
    if edges and kind_of(column_named(dataset_of(study), grouping.column)) != NUMBER:
        raise Problem(f"{formats.quoted(grouping.column)} does not hold numbers, so it has no ranges.")
    if len(edges) >= _MOST_CODES:
        raise Problem(f"At most {_MOST_CODES} ranges can be compared.", "Give fewer numbers.")
    return study.with_setting(replace(grouping, edges=edges))


def set_group_rule(study: Study, rule: Rule | None) -> Study:
    return study.with_setting(replace(grouping_of(Evaluation(study)), rule=rule))


def set_measure(study: Study, key: str) -> Study:
    grouping = study.setting(Grouping)
    return study if grouping is None else study.with_setting(replace(grouping, measure=key))


class Group(NamedTuple):
    name: str
    evaluation: Evaluation


class _Split(NamedTuple):
    parts: list[tuple[str, Predictions]]
    edges: tuple[float, ...] | None


def groups_of(evaluation: Evaluation) -> list[Group]:
    """Each at the threshold of the whole file, and at its own real prevalence."""
    parts = _split(evaluation).parts
    spend(len(parts) * (_GROUP_WORK + len(evaluation.data_classes) ** 2 // 4))
    return [Group(name, on_cases(evaluation, part)) for name, part in parts]


def edges_of(evaluation: Evaluation) -> tuple[float, ...] | None:
    """Where the column's ranges meet: nowhere if each number is a group. None unless it holds numbers."""
    return _split(evaluation).edges


def _split(evaluation: Evaluation) -> _Split:
    dataset, grouping = dataset_of(evaluation.study), grouping_of(evaluation)
    column, timing = column_named(dataset, grouping.column), evaluation.study.setting(Timing)
    if timing is None or timing.column != column.name:
        timing = Timing(column.name)

    def split() -> _Split:
        edges = None
        if kind_of(column) == NUMBER:
            values = attribute(evaluation, column).feature.values
            edges = grouping.edges or _quartiles(values)
        if edges:
            names, codes = _ranges(values, edges)
        else:
            names, codes = _periods(evaluation, column, timing) or _values(evaluation, column)
        names, codes = [*names, "(empty)"], np.where(codes < 0, np.int16(len(names)), codes)
        whole = dataset.predictions.shared_by(evaluation.index)
        rows = np.split(np.argsort(codes, kind="stable"), np.cumsum(tally(codes, len(names)))[:-1])
        return _Split([(name, whole.part(own)) for name, own in zip(names, rows, strict=True) if len(own)], edges)

    key = (column, grouping.edges, timing)
    return evaluation.remembered("groups", key, split, 2 * len(dataset.predictions), keep=1)


def _values(evaluation: Evaluation, column: Column) -> _Coded:
    try:
        classes, codes = classes_of(column.by_labels())
    except Problem:
        raise Problem(
            f"{formats.quoted(column.name)} has too many different values to make groups.",
            "Choose a column such as a site or an age.",
        ) from None
    return list(classes), evaluation.own.of_rows(codes)


def _periods(evaluation: Evaluation, column: Column, timing: Timing) -> _Coded | None:
    """None unless it holds many dates."""
    if not has_dates(column) or len(encode_numbers(column.values[:_MOST_LOOKED_AT])[0]) <= _MOST_CODES:
        return None
    periods, codes = periods_of(evaluation, timing).periods, np.full(len(evaluation.own.truth), -1, np.int16)
    for code, period in enumerate(periods):
        codes[period.rows] = code
    return [period.name for period in periods], codes


def _quartiles(values: Floats) -> tuple[float, ...]:
    """None are needed for a few different numbers."""
    if len(encode_numbers(values[:_MOST_LOOKED_AT])[0]) <= _MOST_CODES:
        return ()
    known = values[~np.isnan(values)]
    edges = np.quantile(known, [0.25, 0.5, 0.75], method="higher")
    second_lowest = known[known > known.min()].min()  # so that the first range is not empty
    return tuple(np.unique(np.maximum(edges, second_lowest)).tolist())


def _ranges(values: Floats, edges: tuple[float, ...]) -> _Coded:
    names = [range_words(edges, place, place + 1) for place in range(len(edges) + 1)]
    return names, np.where(np.isnan(values), -1, np.searchsorted(edges, values, "right")).astype(np.int8)
