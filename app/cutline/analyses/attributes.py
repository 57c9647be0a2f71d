"""The columns that describe cases, as numbers, categories or dates, and ranges of them in words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.analyses.needs import spare_columns
from cutline.crossval.setup.columns import CATEGORY, DATE, NUMBER, Predictor, profile
from cutline.data.dataset import Dataset
from cutline.data.dates import looks_like_date
from cutline.data.numbers import is_missing, number_text
from cutline.data.table import Column
from cutline.study.evaluation import Evaluation
from cutline.text import formats

_GLANCE = 50  # cells
_MOSTLY = 0.8
_DATE_WORK = 200_000  # pandas may have to be imported
_TEXT_WORK = 30  # for each different text


def kind_of(column: Column) -> str:
    """From a few of its cells, which is quick however many different ones it has."""
    if has_dates(column):
        return DATE
    if column.levels is None:
        return CATEGORY if column.value_labels else NUMBER
    texts = _glance(column)
    return profile(Column(column.name, np.arange(len(texts)), texts)).kind


def has_dates(column: Column) -> bool:
    texts = _glance(column)
    return bool(texts) and sum(map(looks_like_date, texts)) >= _MOSTLY * len(texts)


def _glance(column: Column) -> tuple[str, ...]:
    """Some of its different values. Of numbers, only if they could all be dates such as 20240325."""
    few = column.values[:: len(column.values) // (20 * _GLANCE) + 1]
    if column.levels is not None:
        texts = (column.levels[code] for code in np.unique(few[few >= 0])[:_GLANCE].tolist())
        return tuple(text for text in texts if not is_missing(text.strip()))
    few = few[~np.isnan(few)][:_GLANCE]
    months, days = few // 100 % 100, few % 100
    are_dates = (np.abs(few - 2e7) < 1e6) & (months >= 1) & (months <= 12) & (days >= 1) & (days <= 31)
    return tuple(map(number_text, few.tolist())) if are_dates.all() else ()


def describing_columns(dataset: Dataset) -> list[str]:
    """The spare ones, and timestamps that were taken for an id because hardly any repeat."""
    ids = dataset.roles.id
    return [*spare_columns(dataset), *([ids] if ids and has_dates(dataset.table.column(ids)) else [])]


def date_columns(evaluation: Evaluation) -> list[str]:
    dataset = evaluation.study.data
    if dataset is None:
        return []
    columns = {column.name: column for column in dataset.table.columns}
    names = tuple(describing_columns(dataset))
    return evaluation.remembered("date columns", names, lambda: [name for name in names if has_dates(columns[name])])


def attribute(evaluation: Evaluation, column: Column, day_first: bool | None = None) -> Predictor:
    """With a value for each of the model's own cases."""

    def read() -> Predictor:
        whole = profile(column, day_first)
        feature = replace(whole.feature, values=evaluation.own.of_rows(whole.feature.values))
        return Predictor(feature, whole.notes, whole.dates)

    is_dated = has_dates(column)
    if column.levels is None and not is_dated:
        return read()
    work = len(column.values) // 8 + _TEXT_WORK * len(column.levels or ()) + _DATE_WORK * is_dated
    return evaluation.remembered("attribute", (column, day_first), read, work, keep=4)


def range_words(edges: Sequence[float], first: int, stop: int) -> str:
    """For the ranges `first` up to `stop`, of which range i ends just under edge i."""
    low = formats.exact(edges[first - 1]) if first else ""
    high = formats.exact(edges[stop - 1]) if stop <= len(edges) else ""
    return range_between(low, high) or "not empty"


def range_between(low: str, high: str) -> str:
    """It ends just under `high`. An open end is empty, and so is the result if both are."""
    if not high:
        return low and f"{low} and over"
    return f"{low} to under {high}" if low else f"under {high}"
