"""The rows behind the matrix, with all their columns."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cutline.analyses.analysis import CASES, Analysis, window_part
from cutline.analyses.calls import calls
from cutline.analyses.compare.changed_cases import Changed, changed_cases
from cutline.analyses.money.totals import amount_column, counted_amounts
from cutline.analyses.needs import dataset_of
from cutline.analyses.what_if import on_file
from cutline.charts.distribution import OUTCOME_NAMES
from cutline.charts.lazy_rows import LazyRows
from cutline.charts.section import Cell, Grid
from cutline.data import limits
from cutline.data.dataset import Model
from cutline.data.numbers import is_missing
from cutline.data.table import Column, Table
from cutline.data.writing import write_table
from cutline.stats.cases import Codes, Floats, Mask
from cutline.study.agreement import has_truth, side_names
from cutline.study.evaluation import Evaluation
from cutline.text import formats
from cutline.text.options import Given, Option, as_path
from cutline.text.problems import Problem
from cutline.work.memo import spend

_COMPARISONS = {"<=": np.less_equal, ">=": np.greater_equal, "<": np.less, ">": np.greater, "=": np.equal}
_OWN_COLUMNS = 4  # the row's number, the outcome, the actual and the predicted class come before the file's
OUTCOME_COLUMN = 1
_OWN_BYTES_A_ROW = 30
_RIGHT_OR_WRONG = ("right", "wrong")
# The colour of each word in that column.
OUTCOME_COLOURS = {names[0]: key for key, names in OUTCOME_NAMES.items()} | {
    "right": "tp",
    "wrong": "fn",
    "agree": "tp",
    "differ": "fn",
}

EXPORT = Option(
    "cases", "OUT", "write every case with its outcome, mistakes first, as .csv or .xlsx", as_path, writes=True
)


@dataclass(frozen=True, eq=False)
class Selection:
    """Cases that an analysis picked out."""

    name: str
    model: Model | None
    members: Mask  # among that model's own cases


@dataclass(frozen=True)
class CaseView:
    """Which cases, in which order. Without `sort`, mistakes come first, the most confident of them on top."""

    cell: tuple[str, str] | None = None  # actual and predicted class
    only_mistakes: bool = False
    search: str = ""  # text to look for or, in numbers, a test such as "> 40"
    search_in: str | None = None  # a column of the file; None is any
    sort: int | None = None  # a place in `CaseList.columns`
    descending: bool = False
    among: Selection | None = None
    changed: Changed | None = None


@dataclass(frozen=True, eq=False)
class CaseList:
    columns: tuple[Column, ...]
    own: int  # so many columns have a value for each case; the file's, after them, have one for each of its rows
    rows: Codes | None  # each case's row
    order: Codes  # the cases on show
    shown: tuple[int, ...] = ()  # the columns that the grid has

    def values(self, column: int, places: slice) -> Codes | Floats:
        cases = self.order[places]
        rows = cases if self.rows is None else self.rows[cases]
        if column == 0:
            return rows + 1
        return self.columns[column].values[cases if column < self.own else rows]

    def grid(self) -> Grid:
        def row(place: int) -> Iterator[Cell]:
            for index in self.shown:
                column = self.columns[index]
                value = self.values(index, slice(place, place + 1)).item()
                if column.levels is not None:
                    yield column.levels[int(value)] if value >= 0 else ""
                else:
                    yield "" if math.isnan(value) else value

        return Grid("Cases", tuple(self.columns[index].name for index in self.shown), LazyRows(len(self.order), row))


def cases_of(evaluation: Evaluation, view: CaseView) -> CaseList:
    evaluation = on_file(evaluation)
    columns, own, rows = _columns(evaluation), _OWN_COLUMNS, evaluation.own.rows
    changed = None if view.changed is None else changed_cases(evaluation, view.changed)
    further = (*_money(evaluation), *(changed.columns if changed else ()))
    columns, own = (*columns[:own], *further, *columns[own:]), own + len(further)
    actual, predicted = calls(evaluation)

    def ordered() -> Codes:
        in_view = _in_view(evaluation, view, columns[own:])
        chosen = np.flatnonzero(in_view if changed is None else in_view & changed.members)
        found = CaseList(columns, own, rows, chosen.astype(np.min_scalar_type(-len(actual) - 1)))
        if view.sort is not None and view.sort < len(columns):
            keys = _ranks(columns[view.sort], found.values(view.sort, slice(None)))
            return found.order[_order(-keys if view.descending else keys)]
        wrong = (actual != predicted)[found.order]
        parts = (found.order[wrong], found.order[~wrong])
        return np.concatenate([part[_order(-_confidence(evaluation, part, predicted))] for part in parts])

    key = (view, evaluation.decision, changed and changed.key)
    order = evaluation.remembered("cases", (key, amount_column(evaluation)), ordered, 2 * len(actual), keep=1)
    repeats = _repeated(evaluation, columns[own:])
    shown = tuple(index for index, column in enumerate(columns) if column not in repeats)
    return CaseList(columns, own, rows, order, shown)


def _repeated(evaluation: Evaluation, columns: tuple[Column, ...]) -> list[Column]:
    """The file's columns that say no more than the actual and the predicted class do."""
    data, classes = dataset_of(evaluation.study), set(evaluation.matrix.classes)
    if data.choices.renames or classes != set(evaluation.data_classes):
        return []
    labels = data.roles.models[evaluation.index].predicted if evaluation.threshold is None else None
    named = (column for column in columns if column.name in (data.roles.truth, labels))
    return [column for column in named if all(text in classes or is_missing(text) for text in column.levels or ())]


def money_of(evaluation: Evaluation, cases: CaseList) -> float | None:
    """The amounts of these cases, added up as in the matrix."""
    if amount_column(evaluation) is None:
        return None
    spend(len(cases.order) // 8)
    return float(evaluation.own.cases.take(cases.order).weighted(counted_amounts(evaluation)[cases.order]).sum())


def cases_table(evaluation: Evaluation, view: CaseView) -> Table:
    """To write out. The file's own cells are as they came."""
    cases = cases_of(evaluation, view)
    table = dataset_of(evaluation.study).table
    limits.check_room("Writing these cases", (table.cell_bytes / len(table) + _OWN_BYTES_A_ROW) * len(cases.order))
    number, *described = cases.columns[: cases.own]
    rows = cases.order if cases.rows is None else cases.rows[cases.order]
    own = (Column(number.name, rows + 1.0), *(column.take(cases.order) for column in described))
    return Table((*own, *(column.take(rows) for column in table.columns)), ())


def export_cases(evaluation: Evaluation, view: CaseView, target: Path) -> None:
    write_table(cases_table(evaluation, view), target, evaluation.study.source_paths)


def _columns(evaluation: Evaluation) -> tuple[Column, ...]:
    table, classes = dataset_of(evaluation.study).table, evaluation.matrix.classes
    taken = {name.casefold() for name in table.names}
    names = ("Row", "Outcome", *(f"{side} class" for side in side_names(evaluation)))
    row, outcome, actual, predicted = (f"{name} (Cutline)" if name.casefold() in taken else name for name in names)
    actual_codes, predicted_codes = calls(evaluation)
    own = (
        Column(row, np.empty(0)),
        _outcomes(evaluation, outcome),
        Column(actual, actual_codes, classes),
        Column(predicted, predicted_codes, classes),
    )

    def labelled() -> tuple[Column, ...]:
        return tuple(column.by_labels() for column in table.columns)

    work = len(table) * sum(bool(column.value_labels) for column in table.columns)
    return *own, *evaluation.remembered("labelled columns", table.columns, labelled, work, keep=1)


def _money(evaluation: Evaluation) -> tuple[Column, ...]:
    """Each case's amount as it counts, beside its outcome."""
    if amount_column(evaluation) is None:
        return ()
    taken = {name.casefold() for name in dataset_of(evaluation.study).table.names}
    return (Column("Money (Cutline)" if "money" in taken else "Money", counted_amounts(evaluation)),)


def _outcomes(evaluation: Evaluation, name: str) -> Column:
    actual, predicted = calls(evaluation)
    if not (evaluation.is_binary and has_truth(evaluation)):
        outcomes = _RIGHT_OR_WRONG if has_truth(evaluation) else ("agree", "differ")
        return Column(name, (actual != predicted).view(np.int8), outcomes)
    # The positive class is the matrix's first, so its cells are in the order of the outcomes.
    return Column(name, 2 * actual + predicted, tuple(names[0] for names in OUTCOME_NAMES.values()))


def _in_view(evaluation: Evaluation, view: CaseView, columns: tuple[Column, ...]) -> Mask:
    (actual, predicted), classes = calls(evaluation), evaluation.matrix.classes
    chosen: Mask = actual != predicted if view.only_mistakes else np.ones(len(actual), bool)
    if view.cell is not None:
        row, column = (classes.index(name) if name in classes else -1 for name in view.cell)
        chosen &= (actual == row) & (predicted == column)
    if view.among is not None:
        chosen &= view.among.members
    if view.search.strip():
        searched = [each for each in columns if view.search_in in (None, each.name)]
        spend(sum(20 * len(each.levels or ()) + len(each.values) // 8 for each in searched))
        chosen &= evaluation.own.of_rows(_matches(searched, view.search.strip(), len(columns[0].values)))
    return chosen


def _order(keys: Floats) -> Codes:
    """Equal keys keep the file's order, unless there are so many that the slower sort would be felt."""
    return np.argsort(keys, kind="stable" if len(keys) <= 1_000_000 else None)


def _confidence(evaluation: Evaluation, cases: Codes, predicted: Codes) -> Floats:
    """How far the score is past the threshold or, of several classes, ahead of the actual class's."""
    scores = evaluation.scores
    if scores is None:
        return np.zeros(len(cases))
    called = predicted[cases]
    if scores.per_class:
        called = np.array([evaluation.data_classes.index(name) for name in evaluation.matrix.classes])[called]
        actual = scores.truth[cases]
        return scores.values[cases, called] - np.where(called == actual, 0, scores.values[cases, actual])
    line = evaluation.line
    if line is None:
        line = 0.5 if scores.is_probability else float(np.median(scores.values))
    lead = scores.values[cases] - line
    return np.where(called == evaluation.matrix.classes.index(evaluation.high_class), lead, -lead)


def _ranks(column: Column, values: Codes | Floats) -> Floats:
    """Numbers that sort as the values do. Empty cells are NaN, which comes last in either direction."""
    if column.levels is None:
        return values.astype(np.float64)
    spend(20 * len(column.levels))
    texts = [level.casefold() for level in column.levels]
    ranks = np.full(len(texts) + 1, np.nan)
    ranks[sorted(range(len(texts)), key=texts.__getitem__)] = np.arange(len(texts))
    return ranks[values.astype(np.intp)]


def _matches(columns: list[Column], search: str, rows: int) -> Mask:
    wanted = search.replace("≤", "<=").replace("≥", ">=")
    sign = next((sign for sign in _COMPARISONS if wanted.startswith(sign)), "")
    try:
        number = formats.parse_number(wanted.removeprefix(sign))
    except Problem:
        number = np.nan
    text, found = search.casefold(), np.zeros(rows, bool)
    for column in columns:
        if column.levels is None:
            found |= _COMPARISONS[sign or "="](column.values, number)
        else:
            exact = text[1:].strip() if sign == "=" else None
            hits = [level.casefold() == exact or text in level.casefold() for level in column.levels]
            found |= np.array([*hits, False])[column.values]
    return found


def _export(evaluation: Evaluation, given: Given) -> None:
    if target := given.get(EXPORT):
        export_cases(evaluation, CaseView(), target)


# Individual rows are private, so no report or --show may give them unasked.
ANALYSIS = Analysis(
    key="cases",
    title="Cases",
    page=CASES,
    parts=(window_part("cases", "Cases"),),
    is_supported=lambda evaluation: evaluation.study.data is not None,
    score_options=(EXPORT,),
    export=_export,
)
